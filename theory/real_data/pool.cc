#include "replicurve/pool.h"

#include "base/refuse.h"
#include "base/threads/parallel.h"
#include "theory/real_data/mixture.h"
#include "theory/real_data/solver.h"

namespace replicurve {

std::vector<PoolSolution> PredictHeldOut(const DataSet& data, const Learner& learner,
                                         std::span<const PoolPoint> points,
                                         const PoolOptions& options, const Monitor& monitor) {
  Check(data, learner, points);
  if (points.empty()) return {};
  if (options.method != Method::kAutomatic &&
      (options.method == Method::kMixture) == learner.is_ridge_regression())
    Refuse(
        "the spectral and cavity methods are for the plain square loss, and the mixture for the "
        "others");
  if (learner.is_ridge_regression())
    return PoolSolver(data, learner, points, options, monitor).Solve(points);
  if (!learner.IsClassifierOn(data) || data.labels.cols() > 1 || data.is_gram || learner.kernel ||
      !learner.intercept || !learner.penalty.none() || !learner.selection.none()) {
    Refuse(
        "no theory here covers the {} loss on these data: the mixture takes a loss on the margins "
        "of two classes, with the linear kernel and an intercept. Other students are measured",
        learner.loss.name());
  }
  return PredictAsMixture(data, learner, points, ThreadsFor(options.threads));
}

}  // namespace replicurve
