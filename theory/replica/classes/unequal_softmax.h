#pragma once

#include "replicurve/solution.h"
#include "theory/replica/classes/symmetric_equations.h"

namespace replicurve {

// The solution with equal shares, at a ridge that is positive and no less than the task's.
struct BalancedStart {
  double ridge;
  Solution solution;
};

// The softmax on a mixture with any shares, where the order parameters are matrices. The spectrum
// has the power S^2 K / (K - 1).
[[nodiscard]] Solution SolveUnequalSoftmax(const Spectrum& spectrum, const ManyClasses& classes,
                                           bool intercept, const SoftmaxTask& task,
                                           const BalancedStart& start, Effort effort);

}  // namespace replicurve
