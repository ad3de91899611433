#pragma once

#include "theory/replica/channels/field_density.h"

// The labels as a Bayes-optimal student sees them: its output omega has variance q, and given
// omega the teacher's output is Gaussian with variance mmse. Z(y | omega) is the likelihood.
namespace replicurve {

struct LabelInformation {
  double fisher = 0;   // E (d ln Z / d omega)^2
  double entropy = 0;  // -E ln Z
};

[[nodiscard]] LabelInformation InformationIn(const LabelModel& labels, double q, double mmse);

// The least mean squared error with which real labels can be predicted.
[[nodiscard]] double LeastSquaredError(const LabelModel& labels, double q, double mmse);

}  // namespace replicurve
