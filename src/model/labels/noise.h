#pragma once

#include <vector>

#include "replicurve/problem.h"

// Noise as a mixture of centred Gaussians.
namespace replicurve {

// What z has beside the teacher's output: the problem's noise, in its law, and its outliers'.
[[nodiscard]] std::vector<NoiseComponent> OutputNoise(const Teacher& teacher, double noise);

// The same, with the noise of a law that thresholds.
[[nodiscard]] std::vector<NoiseComponent> LabelNoise(const Teacher& teacher, double noise);

[[nodiscard]] double VarianceOf(const std::vector<NoiseComponent>& noise);

}  // namespace replicurve
