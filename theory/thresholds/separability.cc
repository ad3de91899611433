#include "theory/thresholds/separability.h"

#include <cmath>

#include "base/numbers.h"
#include "theory/numerics/searches.h"
#include "theory/replica/channels/channel.h"

namespace replicurve {
namespace {

// A student this much closer to the teacher than to any other direction makes next to no mistake.
constexpr double kPerfectlyAligned = 1e6;

}  // namespace

SeparabilityLimit FindSeparabilityLimit(Problem problem, const Populations& points, double signal,
                                        double unlearnable) {
  const Teacher& teacher = problem.teacher;
  const bool closed_form = HasClosedForm(problem);
  if (closed_form && teacher.law.thresholds() && teacher.flip == 0 &&
      unlearnable + VarianceOf(LabelNoise(teacher, problem.noise)) == 0) {
    return {kInfinity, {}};
  }
  const bool free_intercept = HasFreeIntercept(problem);
  problem.loss = problem.loss.AsCone();

  // `along` is the deviation of the student's part along what it can learn of the teacher.
  const auto direction_of = [&](double along, double intercept) -> Overlaps {
    const Jet length(along, 0);
    return {.m = length * std::sqrt(signal - unlearnable),
            .q = 1.0 + Square(length),
            .orthogonal = 1.0 + Square(length) * (signal > 0 ? unlearnable / signal : 1),
            .intercept = Jet(intercept, 1)};
  };
  const auto violation = [&](const Overlaps& direction) {
    const auto project = [](const Population& population, Response& sums) {
      Respond(population, Jet(1), 0, sums);
    };
    return points.Average(problem, direction, {}, project).squared;
  };
  const auto best_direction = [&](double along) {
    const auto slope = [&](double b) { return violation(direction_of(along, b)).v(1); };
    return direction_of(along, free_intercept ? MinimiseConvex(slope) : 0);
  };
  const auto slope = [&](double along) { return violation(best_direction(along)).v(0); };
  if (!closed_form && teacher.classifies() && signal > 0) {
    for (const double side : {-1, 1}) {
      if (violation(best_direction(side * kPerfectlyAligned)).a < 1e-4) return {kInfinity, {}};
    }
  }
  const Overlaps direction = best_direction(MinimiseConvex(slope));
  return {1 / violation(direction).a, direction};
}

}  // namespace replicurve
