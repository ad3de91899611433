#pragma once

namespace replicurve {

// One learning task on given features. The student minimises
//
//   sum_i (y_i - w.x_i)^2 / 2 + (ridge / 2) |w|^2
//
// over `samples` points, whose labels are the teacher's output plus Gaussian noise.
struct Problem {
  double samples = 0;
  double ridge = 0;  // 0 is the limit from above (minimum norm); infinity gives w = 0.
  double noise = 0;  // Variance.
};

// Throws InputError unless every field is non-negative, and finite apart from the ridge.
void Check(const Problem& problem);

}  // namespace replicurve
