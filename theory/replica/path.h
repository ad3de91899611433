#pragma once

#include <vector>

#include "theory/numerics/newton.h"
#include "theory/replica/equations.h"

namespace replicurve {

using SaddlePoint = NewtonResult<kUnknowns, Evaluation>;

// Chooses the path along which a saddle point is followed: from the last ones found or, failing
// that, from a problem so strongly regularised that plain iteration solves it.
class SaddlePath {
 public:
  explicit SaddlePath(Spectrum spectrum) : spectrum_(std::move(spectrum)) {}

  [[nodiscard]] SaddlePoint Solve(const ReducedProblem& target);
  [[nodiscard]] Evaluation EvaluateAt(const ReducedProblem& reduced, const Unknowns& unknowns);

  // A ridge that keeps the student's outputs well below 1.
  [[nodiscard]] double StrongRidge(const Problem& problem) const;

 private:
  // Once a leg has failed, the later ones pass its summary on.
  struct Waypoint {
    [[nodiscard]] bool reached() const { return summary.termination == Termination::kConverged; }

    ReducedProblem reduced;
    Unknowns unknowns;
    SolverSummary summary;
  };

  [[nodiscard]] SaddlePoint Correct(const ReducedProblem& reduced, const Unknowns& guess,
                                    const NewtonOptions& options);
  [[nodiscard]] SaddlePoint FromHistory(const ReducedProblem& target);
  [[nodiscard]] SaddlePoint FromScratch(const ReducedProblem& target, bool rough);
  [[nodiscard]] Waypoint Begin(ReducedProblem easy, bool scale_free);
  [[nodiscard]] Waypoint Walk(const Waypoint& from, const ReducedProblem& to);
  [[nodiscard]] Waypoint RemoveRidge(Waypoint from);

  Spectrum spectrum_;
  std::vector<Level> levels_;      // Listed when an L1 penalty first needs them.
  std::vector<Waypoint> history_;  // The last three, latest last.
};

}  // namespace replicurve
