#pragma once

#include "theory/real_data/assumptions.h"
#include "theory/real_data/convex/fixed_point.h"

namespace replicurve {

// How far a fixed point is from what the cavity method assumes.
[[nodiscard]] Departures DeparturesAt(const CavityProblem& problem, const FixedPoint& state,
                                      const Eigen::ArrayXd& counts);

}  // namespace replicurve
