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

  [[nodiscard]] SaddlePoint Solve(const Setting& target);
  [[nodiscard]] Evaluation EvaluateAt(const Setting& setting, const Unknowns& unknowns);

  // A ridge that keeps the student's outputs well below 1.
  [[nodiscard]] double StrongRidge(const Problem& problem) const;

 private:
  // Once a leg has failed, the later ones pass its summary on.
  struct Waypoint {
    [[nodiscard]] bool reached() const { return summary.termination == Termination::kConverged; }

    Setting setting;
    Unknowns unknowns;
    SolverSummary summary;
  };

  [[nodiscard]] SaddlePoint Correct(const Setting& setting, const Unknowns& guess,
                                    const NewtonOptions& options);
  [[nodiscard]] SaddlePoint FromHistory(const Setting& target);
  [[nodiscard]] SaddlePoint FromScratch(const Setting& target);
  [[nodiscard]] Waypoint Begin(Setting easy, bool scale_free);
  [[nodiscard]] Waypoint Walk(const Waypoint& from, const Setting& to);
  [[nodiscard]] Waypoint RemoveRidge(Waypoint from);

  Spectrum spectrum_;
  std::vector<Level> levels_;      // Listed when an L1 penalty first needs them.
  std::vector<Waypoint> history_;  // The last three, latest last.
};

}  // namespace replicurve
