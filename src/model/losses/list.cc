// The losses that have names. A new one is a function here, and a line in the list at the end.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/numbers.h"
#include "base/refuse.h"
#include "replicurve/loss.h"

namespace replicurve {
namespace {

constexpr const char* kSoftmaxName = "softmax";

Loss::Value LogisticAt(double u) {
  const double small = std::exp(-std::abs(u));
  const double large = 1 / (1 + small);
  return {std::log1p(small) + (u < 0 ? -u : 0), u < 0 ? -large : -small * large,
          small * large * large};
}

}  // namespace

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
  Loss huber = Piecewise("huber", kResidual,
                         {{-kInfinity, -delta, {at_knot, -delta}},
                          {-delta, 0, {.curvature = 1}},
                          {delta, delta, {at_knot, delta}}});
  huber.family_ = [](double other) {
    return other == 0 ? Absolute() : other == kInfinity ? Square() : Huber(other);
  };
  return huber;
}

Loss Loss::Logistic() { return Smooth("logistic", kMargin, LogisticAt, 1); }

Loss Loss::Softmax() {
  using std::numbers::sqrt2;
  const auto of_two_classes = [](double u) -> Value {
    const auto [value, slope, curvature] = LogisticAt(sqrt2 * u);
    return {value, sqrt2 * slope, 2 * curvature};
  };
  return Smooth(kSoftmaxName, kMargin, of_two_classes, sqrt2);
}

bool Loss::is_softmax() const { return name() == kSoftmaxName; }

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

std::span<const NamedLoss> Losses() {
  static constexpr auto kLosses = std::to_array<NamedLoss>({
      {"square", "(y - f)^2/2", Loss::Square},
      {"logistic", "ln(1 + exp(-y f))", Loss::Logistic},
      {kSoftmaxName, "ln sum exp f - f_y, with an output for each class", Loss::Softmax},
      {"hinge", "max(0, 1 - y f)", Loss::Hinge},
      {"squared-hinge", "max(0, 1 - y f)^2", Loss::SquaredHinge},
      {"exponential", "exp(-y f)", Loss::Exponential},
      {"huber", "square up to |y - f| = delta, then linear", [] { return Loss::Huber(1); },
       "huber-delta"},
      {"absolute", "|y - f|", Loss::Absolute},
      {"zero-one", "1 if y f < 0", Loss::ZeroOne},
  });
  return kLosses;
}

Loss Loss::Named(std::string_view name) {
  const auto found = std::ranges::find(Losses(), name, &NamedLoss::name);
  if (found == Losses().end()) Refuse("there is no loss '{}'", name);
  return found->make();
}

}  // namespace replicurve
