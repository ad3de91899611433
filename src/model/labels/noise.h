#pragma once

#include <vector>

#include "replicurve/problem.h"

namespace replicurve {

struct NoiseComponent {
  double share;
  double variance;
};

// The noise before the link, as a mixture of centred Gaussians. The logit link is the sign link
// with logistic noise, and that is such a mixture too.
[[nodiscard]] std::vector<NoiseComponent> LabelNoise(const Teacher& teacher, double noise);

[[nodiscard]] double VarianceOf(const std::vector<NoiseComponent>& noise);

}  // namespace replicurve
