#pragma once

#include <memory>

#include "replicurve/problem.h"
#include "replicurve/solution.h"
#include "replicurve/spectrum.h"

namespace replicurve {

// The error that a search minimises.
[[nodiscard]] double ErrorOf(const Problem& problem, const Solution& solution);

// Solves any problem on one spectrum (docs/saddle-point.md). It remembers its last solutions, so
// that a sweep is quick; the answers do not depend on the order, beyond their accuracy. Use one
// for each thread. Each function throws InputError if Check(spectrum, problem) does.
class Solver {
 public:
  explicit Solver(const Spectrum& spectrum);
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  [[nodiscard]] Solution Solve(const Problem& problem);

  // By the general equations even for ridge regression, where Solve takes the closed form. A
  // training time, an ensemble and a shift have only their own equations, and give what Solve does.
  [[nodiscard]] Solution SolveSaddlePoint(const Problem& problem);

  // These go by the error rate for classes, by shifted_mse under a shift, and otherwise by
  // test_mse.

  // The training time from 0 to infinity with the least error. NaN if the search fails.
  [[nodiscard]] double BestTime(Problem problem);

  // The ridge from 0 to infinity, both included, with the least error. NaN if the search fails.
  [[nodiscard]] double BestRidge(Problem problem);

  // The least size whose error is at most the target; a larger one may be worse again.
  [[nodiscard]] SampleSize SamplesForTarget(Problem problem, double target,
                                            bool best_ridge = false);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace replicurve
