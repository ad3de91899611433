#include "theory/real_data/methods/cavity.h"

#include <utility>

#include "theory/real_data/methods/copy_draws.h"

namespace replicurve {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;

// In the relative change of every mu_i. The errors are then right to about six digits, far more
// than the method is.
constexpr double kCavityTolerance = 1e-4;
constexpr int kMostSweeps = 40;

// Solves x = source + W x by conjugate gradients: W is symmetric under the weights G_ii^2
// scatter_i. Empty if 1 - W is not positive, which is the instability of the interpolation peak.
std::optional<ArrayXXd> SumSeries(const PoolInverse& inverse, const ArrayXd& scatters,
                                  const ArrayXXd& source, double tolerance) {
  constexpr int kMostProducts = 300;
  const ArrayXd squares = inverse.diagonal().square();
  const ArrayXd weights = squares * scatters;
  const auto dot = [&](const ArrayXXd& a, const ArrayXXd& b) {
    return ((a * b).matrix().transpose() * weights.matrix()).sum();
  };
  ArrayXXd sum = ArrayXXd::Zero(source.rows(), source.cols());
  ArrayXXd residual = source;
  ArrayXXd direction = source;
  double size = dot(residual, residual);
  const double goal = tolerance * tolerance * size;
  for (int product = 0; product < kMostProducts; ++product) {
    if (size <= goal) return sum + residual;
    const ArrayXXd image =
        direction - inverse.Couple(direction.colwise() * scatters).array().colwise() / squares;
    const double curvature = dot(direction, image);
    if (!(curvature > 0)) break;
    sum += size / curvature * direction;
    residual -= size / curvature * image;
    const double previous = std::exchange(size, dot(residual, residual));
    direction = residual + size / previous * direction;
  }
  return {};
}

}  // namespace

Cavity::Cavity(const PoolBasis& basis, const DataSet& data, const Learner& learner,
               const Copies& copies, int threads)
    : basis_(basis),
      copies_(copies),
      by_output_(data.classifies()),
      kernel_(basis, data, learner, copies.distinct, threads) {}

double Cavity::Cost(const PoolBasis& basis, const DataSet& data, const Copies& copies) {
  constexpr double kSteps = 4;
  constexpr double kProducts = 7;
  const auto [factor, couple] =
      CavityKernel::CostFor(basis, static_cast<double>(copies.distinct.size()));
  const double outputs = data.classifies() ? static_cast<double>(data.labels.cols()) : 1;
  return kSteps * factor + kProducts * (kSteps + outputs) * couple;
}

std::optional<Cavity::Solution> Cavity::Solve(double samples, double ridge, double mu) const {
  // As the ridge vanishes, mu_i vanishes too, except at a point outside the span of the others. A
  // Cholesky factor cannot hold so wide a range, so the ridge stops where it no longer matters.
  const double used_ridge =
      std::max(ridge, kernel_.is_whole() ? 0 : 1e-9 * basis_.eigenvalues.minCoeff());
  if (samples > basis_.rank()) mu *= used_ridge / ridge;
  HeldOut held_out{copies_.distinct, basis_.counts(copies_.distinct)};
  std::vector<CopyDraws> draws;
  for (const Eigen::Index count : copies_.counts) {
    double& rows = held_out.counts(std::ssize(draws));  // So far, those that are drawn together.
    draws.push_back({count, samples / basis_.size(), used_ridge / rows});
    rows *= static_cast<double>(count);
  }

  PoolInverse inverse(kernel_);
  ArrayXd ridges = mu / held_out.counts;
  ArrayXd next(ridges.size());
  ArrayXd scatters(ridges.size());
  for (int step = 0;; ++step) {
    if (step == kMostSweeps || !inverse.Factor(ridges)) return {};
    for (Eigen::Index i = 0; i < next.size(); ++i)
      std::tie(next(i), scatters(i)) = draws[i].RidgeAndScatter(inverse.cavity_variances()(i));
    // The map from mu to `next` has the Jacobian scatter_i (G_ij / G_ii)^2, so Newton's step sums
    // the same series.
    std::optional<ArrayXXd> change = SumSeries(inverse, scatters, (next - ridges) / scatters, 1e-3);
    if (change) change->colwise() *= scatters;
    if (change && (change->abs() <= kCavityTolerance * ridges).all()) break;
    ridges = change ? ArrayXd((ridges + *change).max(next / 4).min(next * 4)) : next;
  }

  const ArrayXXd residuals = inverse.times_labels().array().colwise() / inverse.diagonal();
  const ArrayXXd squares =
      by_output_ ? residuals.square().eval() : ArrayXXd(residuals.square().rowwise().sum());
  const std::optional<ArrayXXd> errors = SumSeries(inverse, scatters, squares, 1e-7);
  if (!errors) return {};
  held_out.residuals = residuals;
  held_out.variances = (*errors - squares).max(0);
  for (Eigen::Index i = 0; i < next.size(); ++i)
    held_out.exposures.push_back(draws[i].ExposureAt(inverse.cavity_variances()(i)));
  return Solution{std::move(held_out), std::move(inverse).AsResponse(
                                           ridges, scatters, scatters * errors->rowwise().sum())};
}

}  // namespace replicurve
