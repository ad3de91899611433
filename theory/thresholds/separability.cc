#include "theory/thresholds/separability.h"

#include <cmath>

#include "base/numbers.h"
#include "theory/numerics/searches.h"

namespace replicurve {
namespace {

// `along` is the deviation of the student's part along the teacher.
Overlaps DirectionOf(double along, double intercept, double signal) {
  const Jet length(along, 0);
  return {.m = length * std::sqrt(signal),
          .q = 1.0 + Square(length),
          .orthogonal = Jet(1),
          .intercept = Jet(intercept, 1)};
}

Jet Violation(const LabelModel& labels, const Overlaps& direction) {
  const FieldDensity density = labels.Density(direction, 0);
  Jet sum;
  ForEachNode(density.features(), density.low(), std::min(density.high(), 0.0),
              [&](double u, double weight) { sum += weight * u * u * density.At(Jet(u)).density; });
  return sum;
}

}  // namespace

SeparabilityLimit FindSeparabilityLimit(const LabelModel& labels, bool free_intercept) {
  if (!labels.teacher.law.is_mixture() && labels.teacher.flip == 0 &&
      VarianceOf(labels.noise) == 0) {
    return {kInfinity, {}};
  }
  const auto best_direction = [&](double along) {
    const auto slope = [&](double b) {
      return Violation(labels, DirectionOf(along, b, labels.signal)).v(1);
    };
    return DirectionOf(along, free_intercept ? MinimiseConvex(slope) : 0, labels.signal);
  };
  const Overlaps direction = best_direction(
      MinimiseConvex([&](double along) { return Violation(labels, best_direction(along)).v(0); }));
  return {1 / Violation(labels, direction).a, direction};
}

}  // namespace replicurve
