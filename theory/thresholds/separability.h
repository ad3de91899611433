#pragma once

#include "theory/replica/channels/field_density.h"

namespace replicurve {

struct SeparabilityLimit {
  double sample_ratio;  // Infinite for labels without noise.
  Overlaps direction;   // Of the last separating hyperplane, at some scale.
};

// After Cover, and Candes and Sur:
//
//   1 / sample_ratio = min over m and b of E max(0, -u)^2,
//
// where u is the margin of a student whose part orthogonal to the teacher has variance 1.
[[nodiscard]] SeparabilityLimit FindSeparabilityLimit(const LabelModel& labels,
                                                      bool free_intercept);

}  // namespace replicurve
