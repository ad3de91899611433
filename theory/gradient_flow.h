#pragma once

#include "replicurve/problem.h"
#include "replicurve/solution.h"

namespace replicurve {

// Ridge regression trained by gradient flow until problem.time (docs/architectures.md).
[[nodiscard]] Solution SolveGradientFlow(const Spectrum& spectrum, const Problem& problem);

}  // namespace replicurve
