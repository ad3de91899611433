// The losses that the command line names.

#include <cmath>

#include "base/numbers.h"
#include "base/refuse.h"
#include "replicurve/loss.h"

namespace replicurve {

using enum Loss::Argument;

Loss Loss::Square() {
  static const Loss loss = Piecewise("square", kResidual, {{-kInfinity, 0, {.curvature = 1}}});
  return loss;
}

Loss Loss::Absolute() {
  return Piecewise("absolute", kResidual, {{-kInfinity, 0, {.slope = -1}}, {0, 0, {.slope = 1}}});
}

Loss Loss::Huber(double delta) {
  if (!(delta > 0 && delta <= 1e100)) Refuse("Huber's delta must be positive, not {}", delta);
  const double at_knot = delta * delta / 2;
  return Piecewise("huber", kResidual,
                   {{-kInfinity, -delta, {at_knot, -delta}},
                    {-delta, 0, {.curvature = 1}},
                    {delta, delta, {at_knot, delta}}});
}

Loss Loss::Logistic() {
  const auto logistic = [](double u) -> Value {
    const double small = std::exp(-std::abs(u));
    const double large = 1 / (1 + small);
    return {std::log1p(small) + (u < 0 ? -u : 0), u < 0 ? -large : -small * large,
            small * large * large};
  };
  return Smooth("logistic", kMargin, logistic, 1);
}

Loss Loss::Exponential() {
  const auto exponential = [](double u) -> Value {
    const double value = std::exp(-u);
    return {value, -value, value};
  };
  return Smooth("exponential", kMargin, exponential, 2);
}

Loss Loss::Hinge() {
  return Piecewise("hinge", kMargin, {{-kInfinity, 1, {.slope = -1}}, {1, 1, {}}});
}

Loss Loss::SquaredHinge() {
  return Piecewise("squared-hinge", kMargin, {{-kInfinity, 1, {.curvature = 2}}, {1, 1, {}}});
}

Loss Loss::ZeroOne() {
  return Piecewise("zero-one", kMargin, {{-kInfinity, 0, {.value = 1}}, {0, 0, {}}});
}

}  // namespace replicurve
