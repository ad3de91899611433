#include "validation/data/real_inputs.h"

#include <cmath>
#include <numeric>

#include "base/numbers.h"
#include "model/kernels/activation.h"
#include "model/kernels/degree_masses.h"

namespace replicurve {
namespace {

using Eigen::ArrayXXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

MatrixXd DrawInputs(const KernelModel& model, Index count, RandomStream& random) {
  MatrixXd inputs = random.NormalMatrix(model.dimension, count);
  if (model.domain == Domain::kHypercube) return inputs.cwiseSign();
  if (model.domain == Domain::kSphere) {
    for (Index i = 0; i < count; ++i)
      inputs.col(i) *= std::sqrt(model.dimension) / inputs.col(i).norm();
  }
  return inputs;
}

// Each degree is a random sum of P_j(w.x / D) over many directions w, and so a generic polynomial.
// Its variance is known exactly, since E P_j(w.x / D) P_j(w'.x / D) = P_j(w.w' / D) / N_j.
VectorXd HarmonicTarget(const KernelModel& model, const MatrixXd& inputs, RandomStream& random) {
  constexpr Index kDirections = 128;
  const Harmonics harmonics{model.domain, model.dimension};
  const MatrixXd directions = DrawInputs(model, kDirections, random);
  MatrixXd cosines(kDirections + inputs.cols(), kDirections);
  cosines << directions.transpose() * directions, inputs.transpose() * directions;
  cosines /= model.dimension;
  ArrayXXd previous = ArrayXXd::Zero(cosines.rows(), kDirections);
  ArrayXXd current = previous + 1;
  double modes = 1;
  VectorXd outputs = VectorXd::Zero(inputs.cols());
  for (int j = 0;; ++j) {
    const VectorXd mix = random.NormalMatrix(kDirections, 1);
    const VectorXd sums = current.matrix() * mix;
    outputs += std::sqrt(model.target_power[j] * modes / mix.dot(sums.head(kDirections))) *
               sums.tail(inputs.cols());
    if (j + 1 == std::ssize(model.target_power)) return outputs;
    const auto down = harmonics.Down<double>(j);
    previous = (cosines.array() * current - down * previous) / (1 - down);
    previous.swap(current);
    modes *= static_cast<double>(harmonics.Growth(j));
  }
}

// The RBF kernel's eigenfunctions on Gaussian inputs, with all their degree in one coordinate.
VectorXd HermiteTarget(const KernelModel& model, const MatrixXd& inputs) {
  const double c = GaussianRbfWidth(model.kernel.length_scale);
  const Eigen::ArrayXd argument = 2 * std::sqrt(c) * inputs.row(0).transpose();
  Eigen::ArrayXd current = (model.dimension * std::log(4 * c) / 4 -
                            (c - 0.25) * inputs.colwise().squaredNorm().transpose().array())
                               .exp();
  Eigen::ArrayXd previous = 0 * current;
  VectorXd outputs = VectorXd::Zero(inputs.cols());
  for (std::size_t j = 0; j < model.target_power.size(); ++j) {
    outputs.array() += std::sqrt(model.target_power[j]) * current;
    previous = (argument * current - std::sqrt(j) * previous) / std::sqrt(j + 1);
    previous.swap(current);
  }
  return outputs;
}

}  // namespace

Points DrawPoints(const KernelModel& model, double signal, Index count, RandomStream& random) {
  Points points{.inputs = DrawInputs(model, count, random)};
  double own_signal = std::accumulate(model.target_power.begin(), model.target_power.end(), 0.0);
  if (model.target_index) {
    const ActivationMoments moments = MomentsOf(*model.target_index, 1);
    const VectorXd index = points.inputs.transpose() * random.NormalMatrix(model.dimension, 1) /
                           std::sqrt(model.dimension);
    points.outputs = index.unaryExpr([&](double u) { return Apply(*model.target_index, u); });
    own_signal = moments.variance + Square(moments.mean);
  } else {
    points.outputs = model.domain == Domain::kGaussian
                         ? HermiteTarget(model, points.inputs)
                         : HarmonicTarget(model, points.inputs, random);
  }
  if (own_signal > 0) points.outputs *= std::sqrt(signal / own_signal);
  return points;
}

}  // namespace replicurve
