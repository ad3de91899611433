#pragma once

#include <vector>

#include "replicurve/problem.h"

namespace replicurve {

// All the noise on the teacher's output: the problem's, its outliers' and that of its law.
[[nodiscard]] std::vector<NoiseComponent> LabelNoise(const Teacher& teacher, double noise);

[[nodiscard]] double VarianceOf(const std::vector<NoiseComponent>& noise);

}  // namespace replicurve
