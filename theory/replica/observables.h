#pragma once

#include "replicurve/solution.h"
#include "theory/replica/equations.h"

namespace replicurve {

// What a solution of the equations predicts. `problem` has its own loss, on margins for classes.
[[nodiscard]] Solution Observe(const Spectrum& spectrum, const Problem& problem,
                               const Disorder& disorder, const Evaluation& evaluation);

}  // namespace replicurve
