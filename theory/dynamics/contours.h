#pragma once

#include <array>
#include <vector>

#include "base/numbers.h"
#include "theory/dynamics/rounded.h"

// Quadratures that invert a Laplace transform or a generating function. Each lists the upper half
// of its contour, so that the result is 2 Re sum weight f(position).
namespace replicurve {

struct ContourNode {
  Complex position;
  Complex weight;
};

// With more, rounding would outweigh the gain.
inline constexpr std::size_t kTalbotNodes = 12;

// Talbot's contour with the parameters of Trefethen, Weideman and Schmelzer, at time 1.
[[nodiscard]] const std::array<ContourNode, kTalbotNodes>& TalbotContour();

// The singularities of a generating function sum_T f_T x^T, by the rate ln |x| at which they make
// the terms fall.
struct Poles {
  // Whether those of this rate have fallen below rounding, beside the slowest.
  [[nodiscard]] bool HasFaded(double rate, double steps) const {
    return std::isinf(rate) || (rate - shift) * steps >= 42;
  }

  double shift = 0;                  // No rate is below this. The contour moves out by as much.
  double negative_rate = kInfinity;  // Of those on the negative axis.
  double complex_rate = kInfinity;   // Of those off the real axis,
  double angle = 0;                  // which have at most this |arg x|.
};

using Contour = std::vector<ContourNode>;

// For the term f_steps. The positions are -ln x. Empty if it would take too many nodes.
[[nodiscard]] Contour ContourAt(double steps, const Poles& poles);

// Whether that is Talbot's contour alone, which also takes a number of steps that is not whole.
[[nodiscard]] bool IsTalbotEnough(double steps, const Poles& poles);

}  // namespace replicurve
