#pragma once

#include <functional>
#include <optional>

#include "theory/saddle_equations.h"

namespace replicurve {

struct Root {
  Unknowns unknowns;
  Evaluation evaluation;
  int evaluations = 0;
};

// Newton's method from a nearby guess, until the next step would be at most `tolerance`. Where
// rounding prevents that, a step and residuals within `acceptable` will do. Empty otherwise.
[[nodiscard]] std::optional<Root> SolveNewton(
    const std::function<Evaluation(const Unknowns&)>& equations, const Unknowns& guess,
    double tolerance, double acceptable);

// NaN if any residual is.
[[nodiscard]] double LargestResidual(const Evaluation& evaluation);

}  // namespace replicurve
