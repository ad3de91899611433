#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/data/copies.h"
#include "replicurve/pool.h"
#include "theory/real_data/convex/fixed_point.h"

namespace replicurve {

// Held-out errors of students other than ridge regression, by the cavity method. What it finds at a
// point does not depend on the other points.
class ConvexPoolSolver {
 public:
  // One output with any loss and penalty, or the softmax. The ridge must be finite, and on a Gram
  // matrix positive.
  [[nodiscard]] static bool Covers(const DataSet& data, const Learner& learner,
                                   const PoolPoint& point);

  // Whether it is covered, and nothing known beforehand speaks against the method's assumptions.
  [[nodiscard]] static bool MayHold(const DataSet& data, const Learner& learner,
                                    const PoolPoint& point);

  // About how many floating-point operations a point with a given ridge takes, and how many bytes.
  [[nodiscard]] static double Work(const DataSet& data, const Learner& learner);
  [[nodiscard]] static double Bytes(const DataSet& data, const Learner& learner);

  // Keeps references to the data, the learner and the monitor.
  ConvexPoolSolver(const DataSet& data, const Learner& learner, int threads,
                   const Monitor& monitor);

  [[nodiscard]] std::vector<PoolSolution> Solve(std::span<const PoolPoint> points) const;

 private:
  using StopPoint = std::function<void()>;

  [[nodiscard]] CavityProblem ProblemAt(double samples, double ridge,
                                        const StopPoint& stop_point) const;
  [[nodiscard]] PoolSolution SolveAt(double samples, double ridge, const CavityFields& start,
                                     const StopPoint& stop_point) const;
  [[nodiscard]] PoolSolution AtBestRidge(double samples, const StopPoint& stop_point) const;

  const DataSet& pool_;
  const Learner& learner_;
  const Monitor& monitor_;
  int threads_;
  MergedCopies merged_;
  std::optional<DataSet> distinct_;  // If copies were merged.
  const DataSet& data_;
  Design design_;
  std::unique_ptr<SiteLosses> losses_;
};

}  // namespace replicurve
