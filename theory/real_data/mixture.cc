// A pool of two classes as a Gaussian mixture, x = y mu + noise of the covariance within the
// classes, on which the general saddle point solves any convex loss (docs/real-data.md, "Other
// losses").

#include "theory/real_data/mixture.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "base/refuse.h"
#include "replicurve/solver.h"
#include "theory/real_data/basis.h"

namespace replicurve {
namespace {

// The covariance within the classes, with mu_k^2 / eta_k as the power for half the difference mu of
// their means.
std::vector<Level> EstimateLevels(const DataSet& data, double balance, int threads) {
  const Eigen::ArrayXd labels = data.labels.col(0);
  const auto size = static_cast<double>(data.size());
  const Eigen::VectorXd to_mean =
      (labels > 0).select(1 / balance, -1 / (1 - balance) + 0 * labels) / (2 * size);
  const Eigen::VectorXd mean = data.inputs * to_mean;
  DataSet within{.inputs = data.inputs - mean * labels.matrix().transpose(), .labels = data.labels};
  const PoolBasis basis(within, {}, 0, threads, {});
  const double spare_share = 1 - basis.rank() / size;
  if (spare_share < 0.5) {
    Refuse(
        "the covariance of {} features needs at least twice as many rows, not {}; the square loss "
        "does not",
        data.inputs.rows(), data.size());
  }
  // The eigenvector of the eigenvalue s is X q / sqrt(s).
  const Eigen::ArrayXd s = basis.unit * basis.eigenvalues.array();
  const Eigen::ArrayXd powers =
      size * ((basis.q.transpose() * (within.inputs.transpose() * mean)).array() / s).square();

  // The noise in the means adds to every power, and that in the covariance multiplies it. Both are
  // removed. A power that then comes out negative is subtracted from the next larger mode instead,
  // which keeps the total.
  const double noise = 1 / (4 * size * balance * (1 - balance));
  std::vector<Level> levels;
  levels.reserve(s.size());
  for (Eigen::Index k = 0; k < s.size(); ++k)
    levels.push_back({s(k) / size, spare_share * powers(k) - noise});
  std::ranges::sort(levels, {}, &Level::eigenvalue);
  double debt = 0;
  for (Level& level : levels) {
    debt = std::min(level.power += debt, 0.0);
    level.power -= debt;
  }
  return levels;
}

}  // namespace

std::vector<PoolSolution> PredictAsMixture(const DataSet& data, const Learner& learner,
                                           std::span<const PoolPoint> points, int threads) {
  Problem problem{.teacher = {.law = LabelLaw::Mixture(),
                              .balance = (data.labels.array() > 0).cast<double>().mean()},
                  .loss = learner.loss,
                  .intercept = true};

  Solver solver{Spectrum(EstimateLevels(data, problem.teacher.balance, threads))};
  std::vector<PoolSolution> solutions;
  for (const PoolPoint& point : points) {
    problem.samples = point.samples;

    problem.ridge = point.ridge.value_or(0);
    if (!point.ridge) problem.ridge = solver.Best(problem, Hyperparameter::kRidge);
    const Solution found =
        std::isnan(problem.ridge) ? Solution(Status::kNotConverged) : solver.Solve(problem);
    solutions.push_back(
        {found, found.status, Method::kMixture, problem.ridge, found.effective_dimension});
  }
  return solutions;
}

}  // namespace replicurve
