#pragma once

#include <string_view>

#include "base/numbers.h"

namespace replicurve {

// At a large budget C, the best width grows as C^width_exponent, and its error falls as
// C^-exponent.
struct FrontierLaw {
  double exponent = kNan;
  double width_exponent = kNan;
  std::string_view phase;
};

// For one pass of SGD without noise, on linear random features of a power law (Paquette, Paquette,
// Xiao and Pennington 2024). Below an eigenvalue decay of 1, the modes must grow with the width and
// the step size stay a fixed share of its limit. There is no law unless the power decay exceeds 1.
[[nodiscard]] FrontierLaw PublishedFrontier(double eigenvalue_decay, double power_decay);

}  // namespace replicurve
