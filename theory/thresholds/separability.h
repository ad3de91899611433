#pragma once

#include "theory/replica/equations.h"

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
// For other losses than a classifier's, u is cut to the directions in which the loss rises; below
// that size an unpenalised student has no single minimum. `points` are the problem's training set.
[[nodiscard]] SeparabilityLimit FindSeparabilityLimit(Problem problem, const Populations& points,
                                                      double signal, double unlearnable);

}  // namespace replicurve
