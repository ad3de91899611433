#include "replicurve/pool.h"

#include "base/refuse.h"
#include "theory/real_data/convex/solver.h"
#include "theory/real_data/solver.h"

namespace replicurve {

std::vector<PoolSolution> PredictHeldOut(const DataSet& data, const Learner& learner,
                                         std::span<const PoolPoint> points,
                                         const PoolOptions& options, const Monitor& monitor) {
  Check(data, learner, points);
  if (points.empty()) return {};
  if (learner.is_ridge_regression()) {
    const auto checked = PoolSolver(data, learner, points, options, monitor).Solve(points);
    return {checked.begin(), checked.end()};
  }
  if (options.method == Method::kSpectral)
    Refuse("the spectral method is for ridge regression; the cavity method takes other students");
  if (!ConvexPoolSolver::Covers(data, learner, {.ridge = 1}))
    Refuse(
        "on several outputs the cavity method takes ridge regression and the softmax; other "
        "students are measured");
  for (const PoolPoint& point : points) {
    if (!ConvexPoolSolver::Covers(data, learner, point))
      Refuse(
          "for this student the cavity method needs a finite ridge, and with a kernel or more "
          "features than rows a positive one; the ridge {} is measured",
          *point.ridge);
  }
  return ConvexPoolSolver(data, learner, options.threads, monitor).Solve(points);
}

}  // namespace replicurve
