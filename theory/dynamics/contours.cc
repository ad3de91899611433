#include "theory/dynamics/contours.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace replicurve {
namespace {

constexpr double kFewestTalbotSteps = 24;  // With fewer, the contour wraps around the origin.
constexpr double kMostCircleNodes = 2e6;

// The trapezoid rule on a circle. Its error is the term `period` steps later, times exp(-30).
//
// Far from the angles of the poles the integrand is smooth, and its oscillations cancel. So it is
// faded out there by an error function, which changes the result by less than rounding.
Contour Circle(double steps, const Poles& poles) {
  constexpr double kFadeWidth = 12;
  constexpr double kFadeReach = 5.5 * kFadeWidth;
  const double scale = std::max(steps, 4.0);
  const double period = 6 * std::ceil(scale);
  const double middle = poles.angle + kFadeReach / scale;
  const double end = middle + kFadeReach / scale;
  const bool fades = end < std::numbers::pi && poles.HasFaded(poles.negative_rate, steps);
  const double count = fades ? std::ceil(end * period / (2 * std::numbers::pi)) : period / 2;
  if (count > kMostCircleNodes) return {};
  Contour nodes(static_cast<std::size_t>(count));
  for (std::size_t j = 0; j < nodes.size(); ++j) {
    const double angle = (2 * static_cast<double>(j) + 1) * std::numbers::pi / period;
    const Complex s(30 / period - poles.shift, angle);
    const double kept = fades ? std::erfc((angle - middle) * scale / kFadeWidth) / 2 : 1;
    nodes[j] = {s, std::exp(s * steps) * (kept / period)};
  }
  return nodes;
}

}  // namespace

const std::array<ContourNode, kTalbotNodes>& TalbotContour() {
  static const auto contour = [] {
    std::array<ContourNode, kTalbotNodes> nodes;
    for (std::size_t j = 0; j < kTalbotNodes; ++j) {
      const double angle = (static_cast<double>(j) + 0.5) * std::numbers::pi / kTalbotNodes;
      const double cotangent = 1 / std::tan(0.6407 * angle);
      const std::complex tangent(
          0.5017 * (cotangent - 0.6407 * angle * (1 + cotangent * cotangent)), 0.2645);
      const std::complex z =
          2.0 * kTalbotNodes * std::complex(0.5017 * angle * cotangent - 0.6122, 0.2645 * angle);
      nodes[j] = {z, std::exp(z) * tangent / std::complex(0.0, 1.0)};
    }
    return nodes;
  }();
  return contour;
}

bool IsTalbotEnough(double steps, const Poles& poles) {
  return steps >= kFewestTalbotSteps && poles.HasFaded(poles.complex_rate, steps) &&
         poles.HasFaded(poles.negative_rate, steps);
}

Contour ContourAt(double steps, const Poles& poles) {
  if (steps < kFewestTalbotSteps || !poles.HasFaded(poles.complex_rate, steps))
    return Circle(steps, poles);
  const double scale = std::exp(-poles.shift * steps) / steps;
  const double sign = std::fmod(steps, 2) == 0 ? 1 : -1;
  Contour nodes;
  for (const auto& [position, weight] : TalbotContour()) {
    const Complex s = position / steps - poles.shift;
    nodes.push_back({s, scale * weight});
    if (!poles.HasFaded(poles.negative_rate, steps))  // The same contour around x = -1.
      nodes.push_back({s + Complex(0, std::numbers::pi), sign * scale * weight});
  }
  return nodes;
}

}  // namespace replicurve
