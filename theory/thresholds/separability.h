#pragma once

#include "theory/labels/label_model.h"

namespace replicurve {

struct SeparabilityLimit {
  double sample_ratio;  // Infinite for labels without noise.
  Overlaps direction;   // Of the last separating hyperplane, at some scale.
};

// The size below which a hyperplane separates the classes (Cover; Candes and Sur 2020):
//
//   1 / sample_ratio = min over m and b of E max(0, -u)^2,
//
// where u is the margin of a student whose part orthogonal to the teacher has variance 1.
[[nodiscard]] SeparabilityLimit FindSeparabilityLimit(const LabelModel& labels,
                                                      bool free_intercept);

}  // namespace replicurve
