#include "replicurve/loss.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/numbers.h"
#include "base/refuse.h"

namespace replicurve {

struct Loss::Definition {
  std::string name;
  Argument argument;
  std::function<Value(double)> smooth;
  std::vector<Piece> pieces;
  double end = kInfinity;  // Of the last piece. A constraint is infinite outside its pieces.
  double logit_scale = 0;

  Interval minimisers;
  bool convex = true;
  bool kinked = false;
  bool even = false;
  bool is_square = false;

  [[nodiscard]] double EndOf(std::size_t piece) const {
    return piece + 1 < pieces.size() ? pieces[piece + 1].start : end;
  }

  [[nodiscard]] Value At(double u) const {
    if (smooth) return smooth(u);
    auto piece = pieces.begin();
    while (piece + 1 != pieces.end() && piece[1].start <= u) ++piece;
    return piece->AtOffset(u - piece->centre);
  }

  [[nodiscard]] Proximal SmoothProx(double point, double step) const;
  [[nodiscard]] Proximal PiecewiseProx(double point, double step) const;
  void InspectKnots();
  void FindMinimisers();
};

// The root of f + step slope(f) = point, by Newton's method within a bracket.
Loss::Proximal Loss::Definition::SmoothProx(double point, double step) const {
  const auto miss = [&](double f, const Value& at) { return (f - point) + step * at.slope; };
  const double towards = At(point).slope < 0 ? 1 : -1;
  double near = point;
  double far = point + towards;
  for (double stride = 2; towards * miss(far, At(far)) < 0; stride *= 2) {
    near = std::exchange(far, far + towards * stride);
  }
  double f = near;
  Value at = At(f);
  for (int i = 0; i < 200; ++i) {
    const double newton = f - miss(f, at) / (1 + step * at.curvature);
    if (std::abs(newton - f) <= kEpsilon * std::abs(f)) break;
    const bool inside = (newton - near) * (far - newton) > 0;
    const double next = inside && i % 4 != 3 ? newton : near + (far - near) / 2;
    if (next == near || next == far) break;
    f = next;
    at = At(f);
    (towards * miss(f, at) < 0 ? near : far) = f;
  }
  return {f, at.slope, at.curvature / (1 + step * at.curvature)};
}

Loss::Proximal Loss::Definition::PiecewiseProx(double point, double step) const {
  const auto at_knot = [&](double knot) { return Proximal{knot, (point - knot) / step, 1 / step}; };
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const auto& [start, centre, at_centre] = pieces[i];
    const double stiffness = 1 + step * at_centre.curvature;
    const double offset = (point - centre - step * at_centre.slope) / stiffness;
    if (offset < start - centre) return at_knot(start);
    if (offset <= EndOf(i) - centre) {
      return {centre + offset, pieces[i].AtOffset(offset).slope, at_centre.curvature / stiffness};
    }
  }
  return at_knot(end);
}

void Loss::Definition::InspectKnots() {
  constexpr double kRounding = 1e-12;
  kinked = std::isfinite(pieces.front().start) || std::isfinite(end);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const Piece& piece = pieces[i];
    if (!(piece.at_centre.curvature >= 0)) Refuse("the loss {} has a concave piece", name);
    if (i == 0) continue;
    if (!(piece.start > pieces[i - 1].start))
      Refuse("the pieces of the loss {} are out of order", name);
    const Value left = pieces[i - 1].AtOffset(piece.start - pieces[i - 1].centre);
    const Value right = piece.AtOffset(piece.start - piece.centre);
    const double slope_rounding = kRounding * (std::abs(left.slope) + std::abs(right.slope));
    kinked = kinked || right.slope > left.slope + slope_rounding;
    convex = convex && right.slope >= left.slope - slope_rounding &&
             std::abs(right.value - left.value) <= kRounding * (1 + std::abs(left.value));
  }
}

// A proximal step of unbounded length lands on the nearest minimiser.
void Loss::Definition::FindMinimisers() {
  constexpr double kFar = 1e6;
  constexpr double kLongStep = 1e100;
  constexpr double kNoMinimumBefore = 100;
  if (smooth) {
    const double least = SmoothProx(0, kLongStep).point;
    minimisers = least > kNoMinimumBefore ? Interval{kInfinity, kInfinity} : Interval{least, least};
    return;
  }
  const auto from = [this](double point) {
    const double landed = PiecewiseProx(point, kLongStep).point;
    if (std::abs(landed) >= kFar / 2) return landed * kInfinity;
    return std::abs(landed) < 1e-50 ? 0 : landed;
  };
  minimisers = {from(-kFar), from(kFar)};
}

Loss::Loss(Definition definition) {
  if (!definition.smooth) definition.InspectKnots();
  if (definition.convex) definition.FindMinimisers();
  const bool centred = definition.smooth || definition.pieces.front().start == -definition.end;
  definition.even = centred && std::ranges::all_of(std::array{0.3, 1.7, 40.0}, [&](double u) {
                      const double value = definition.At(u).value;
                      return std::abs(definition.At(-u).value - value) <= 1e-12 * std::abs(value);
                    });
  definition.is_square = definition.argument == Argument::kResidual && definition.even &&
                         definition.pieces.size() == 1 && definition.At(1).value == 0.5 &&
                         definition.At(0).curvature == 1;
  definition_ = std::make_shared<const Definition>(std::move(definition));
}

Loss Loss::Smooth(std::string name, Argument argument, std::function<Value(double)> function,
                  double logit_scale) {
  // A wrong derivative would give wrong numbers that look converged.
  for (const double u : {-2.3, -0.4, 0.7, 3.1}) {
    constexpr double kStep = 1e-4;
    const Value here = function(u);
    const Value before = function(u - kStep);
    const Value after = function(u + kStep);
    const double error = std::abs((after.value - before.value) / (2 * kStep) - here.slope) +
                         std::abs((after.slope - before.slope) / (2 * kStep) - here.curvature);
    if (!(error <= 1e-5 * (std::abs(here.slope) + here.curvature) && here.curvature >= 0)) {
      Refuse("at u = {}, the loss {} is concave, or its slope or curvature is wrong", u, name);
    }
  }
  return Loss({.name = std::move(name),
               .argument = argument,
               .smooth = std::move(function),
               .logit_scale = logit_scale});
}

Loss Loss::Piecewise(std::string name, Argument argument, std::vector<Piece> pieces) {
  if (pieces.empty() || pieces.front().start != -kInfinity) {
    Refuse("the first piece of the loss {} must start at minus infinity", name);
  }
  return Loss({.name = std::move(name), .argument = argument, .pieces = std::move(pieces)});
}

Loss Loss::WithParameter(double value) const {
  if (family_ == nullptr) Refuse("the {} loss has no parameter", name());
  Loss member = family_(value);
  member.family_ = family_;
  return member;
}

Loss::Value Loss::operator()(double u) const { return definition_->At(u); }

Loss::Proximal Loss::Prox(double point, double step) const {
  return definition_->smooth ? definition_->SmoothProx(point, step)
                             : definition_->PiecewiseProx(point, step);
}

const std::string& Loss::name() const { return definition_->name; }
Loss::Argument Loss::argument() const { return definition_->argument; }
double Loss::logit_scale() const { return definition_->logit_scale; }
std::span<const Loss::Piece> Loss::pieces() const { return definition_->pieces; }
double Loss::end_of(std::size_t piece) const { return definition_->EndOf(piece); }
bool Loss::convex() const { return definition_->convex; }
bool Loss::kinked() const { return definition_->kinked; }
bool Loss::even() const { return definition_->even; }
bool Loss::is_square() const { return definition_->is_square; }
Loss::Interval Loss::minimisers() const { return definition_->minimisers; }

bool Loss::piecewise_constant() const {
  return !pieces().empty() && std::ranges::all_of(pieces(), [](const Piece& piece) {
    return piece.at_centre.slope == 0 && piece.at_centre.curvature == 0;
  });
}

Loss Loss::Shifted(double distance) const {
  Definition shifted = *definition_;
  for (Piece& piece : shifted.pieces) {
    piece.start += distance;
    piece.centre += distance;
  }
  shifted.end += distance;
  if (shifted.smooth)
    shifted.smooth = [original = *this, distance](double u) { return original(u - distance); };
  return Loss(std::move(shifted));
}

// For an even loss and y^2 = 1, loss(f - y) = loss(y f - 1).
Loss Loss::OnMargins() const {
  if (argument() == Argument::kMargin) return *this;
  Definition on_margins = *definition_;
  on_margins.argument = Argument::kMargin;
  return Loss(std::move(on_margins)).Shifted(1);
}

Loss Loss::AsConstraint() const {
  const auto [low, high] = minimisers();
  return Loss({.name = name(),
               .argument = argument(),
               .pieces = {{.start = low == kInfinity ? 1 : low}},
               .end = high});
}

}  // namespace replicurve
