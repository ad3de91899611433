#include "theory/networks/layer_kernel.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "model/kernels/function.h"

namespace replicurve {
namespace {

// E act(u) act(u'), for the variances a and b and the covariance c. For ReLU units it is
// sqrt(a b) / 2 times the dual activation of the correlation.
double MeanProduct(Activation activation, double a, double b, double c) {
  if (IsErf(activation)) {
    const double s = ErfVariance(activation);
    return 2 / std::numbers::pi *
           std::asin(std::clamp(c / std::sqrt((s + a) * (s + b)), -1.0, 1.0));
  }
  if (activation == Activation::kLinear || a * b == 0) return c;
  const double scale = std::sqrt(a * b);
  return scale / 2 * DualOf(Activation::kRelu, std::clamp(c / scale, -1.0, 1.0)).value;
}

}  // namespace

LayerKernel::LayerKernel(const Eigen::MatrixXd& row_points, const Eigen::MatrixXd& column_points)
    : between(row_points.transpose() * column_points / static_cast<double>(row_points.rows())),
      of_rows(row_points.cwiseAbs2().colwise().mean()),
      of_columns(column_points.cwiseAbs2().colwise().mean()) {}

LayerKernel LayerKernel::Through(Activation activation, const Eigen::ArrayXd& gains) const {
  LayerKernel kernel = *this;
  for (const double gain : gains) {
    for (Eigen::Index j = 0; j < between.cols(); ++j) {
      for (Eigen::Index i = 0; i < between.rows(); ++i)
        kernel.between(i, j) = gain * MeanProduct(activation, kernel.of_rows(i),
                                                  kernel.of_columns(j), kernel.between(i, j));
    }
    for (Eigen::VectorXd* variances : {&kernel.of_rows, &kernel.of_columns}) {
      for (double& a : *variances) a = gain * MeanProduct(activation, a, a, a);
    }
  }
  return kernel;
}

}  // namespace replicurve
