#pragma once

#include <optional>

#include "replicurve/solution.h"
#include "theory/replica/populations/populations.h"

namespace replicurve {

// Without noise, a label's loss may be least at f = c z + b for every z. Then an unpenalised
// student with more samples than weights is exactly that, and the equations have nothing left to
// resolve. Empty for any other problem, and for linear regression, whose own equations reach this
// limit.
[[nodiscard]] std::optional<Solution> ExactFit(const Spectrum& spectrum, const Problem& problem,
                                               const Disorder& disorder);

}  // namespace replicurve
