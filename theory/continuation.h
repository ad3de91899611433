#pragma once

#include <optional>
#include <vector>

#include "theory/newton.h"

namespace replicurve {

// Finds the saddle point from the last ones found or, failing that, along a path from a problem so
// strongly regularised that plain iteration solves it.
class Continuation {
 public:
  explicit Continuation(Spectrum spectrum) : spectrum_(std::move(spectrum)) {}

  [[nodiscard]] std::optional<Root> Solve(const Setting& target);
  [[nodiscard]] Evaluation EvaluateAt(const Setting& setting, const Unknowns& unknowns);

  // A ridge that keeps the student's outputs well below 1.
  [[nodiscard]] double StrongRidge(const Problem& problem) const;

 private:
  struct Waypoint {
    Setting setting;
    Unknowns unknowns;
  };
  using Path = std::optional<Waypoint>;  // Empty once a leg has failed.

  [[nodiscard]] std::optional<Root> Correct(const Setting& setting, const Unknowns& guess,
                                            bool exactly);
  [[nodiscard]] std::optional<Root> FromHistory(const Setting& target);
  [[nodiscard]] std::optional<Root> FromScratch(const Setting& target);
  [[nodiscard]] Path Begin(Setting easy, bool scale_free);
  [[nodiscard]] Path Walk(Path from, const Setting& to);
  [[nodiscard]] Path RemoveRidge(Path from);

  Spectrum spectrum_;
  std::vector<Level> levels_;      // Listed when an L1 penalty first needs them.
  std::vector<Waypoint> history_;  // The last three, latest last.
};

}  // namespace replicurve
