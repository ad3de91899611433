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
        "the spectral and cavity methods are for the square loss, and the mixture for the others");
  if (!learner.is_ridge_regression())
    return PredictAsMixture(data, learner, points, ThreadsFor(options.threads));
  return PoolSolver(data, learner, points, options, monitor).Solve(points);
}

}  // namespace replicurve
