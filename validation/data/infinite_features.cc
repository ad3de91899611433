// Infinitely many random features, through their kernel. By Mehler's formula, two inputs with the
// cosine c give
//
//   E act(w.x) act(w.x') = sum_k a_k(|x|) a_k(|x'|) c^k,
//
// where a_k(s) are the Hermite coefficients of act(s Z). Nothing here takes the features to be
// Gaussian.

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "model/kernels/activation.h"
#include "validation/data/feature_maps.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// The kernel between the known points, a row each, and all points.
struct KernelRows {
  MatrixXd entries;
  VectorXd diagonal;  // Of all points.
};

// Enough for ten digits, unless two inputs are nearly parallel.
Index TermsNeeded(double largest_cosine) {
  return static_cast<Index>(2 + std::log(1e-10) / std::log(std::clamp(largest_cosine, 0.01, 0.9)));
}

void PassThroughLayer(const ActivationFunction& activation, double mean, KernelRows& kernel,
                      const StopPoint& stop_point) {
  MatrixXd& entries = kernel.entries;
  const VectorXd lengths = kernel.diagonal.cwiseSqrt();
  entries.array().colwise() /= lengths.head(entries.rows()).array();
  entries.array().rowwise() /= lengths.transpose().array();
  entries.diagonal().setZero();
  const Index terms = TermsNeeded(entries.cwiseAbs().maxCoeff());
  MatrixXd coefficients(lengths.size(), terms);
  for (Index i = 0; i < lengths.size(); ++i) {
    const HermiteSeries series = HermiteSeriesOf(activation, lengths(i), terms);
    coefficients.row(i) = VectorXd::Map(series.coefficients.data(), terms);
    kernel.diagonal(i) = series.mean_square - mean * (2 * series.coefficients.front() - mean);
  }
  coefficients.col(0).array() -= mean;
  for (Index j = 0; j < entries.cols(); ++j) {
    stop_point();
    Eigen::ArrayXd sum = Eigen::ArrayXd::Zero(entries.rows());
    for (Index k = terms; k-- > 0;) {
      sum = sum * entries.col(j).array() +
            coefficients(j, k) * coefficients.col(k).head(entries.rows()).array();
    }
    entries.col(j) = sum;
  }
}

}  // namespace

MatrixXd InfiniteFeatures(const RandomFeatures& architecture, const Features& inputs, Index known,
                          double trace, bool twin, const StopPoint& stop_point) {
  ActivationMoments moments = MomentsOf(architecture.activation, trace);
  if (moments.rest == 0) return std::pow(moments.slope, architecture.depth) * inputs.values;

  KernelRows kernel{inputs.values.leftCols(known).transpose() * inputs.values,
                    inputs.values.colwise().squaredNorm()};
  if (inputs.outside.size() > 0) kernel.diagonal += inputs.outside;
  for (int layer = 0; layer < architecture.depth; ++layer) {
    if (twin) {
      kernel.entries *= Square(moments.slope);
      kernel.diagonal = Square(moments.slope) * kernel.diagonal.array() + moments.rest;
    } else {
      PassThroughLayer(architecture.activation, moments.mean, kernel, stop_point);
    }
    kernel.entries.diagonal() = kernel.diagonal.head(known);
    moments = MomentsOf(architecture.activation, moments.variance);
  }
  const Index others = inputs.values.cols() - known;
  return CoordinatesInSpan(
      kernel.entries.leftCols(known),
      [&](const std::vector<Index>& pivots) -> MatrixXd {
        return kernel.entries(pivots, Eigen::lastN(others));
      },
      stop_point);
}

}  // namespace replicurve
