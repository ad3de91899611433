#include "replicurve/loss.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/numbers.h"
#include "base/refuse.h"
#include "model/losses/definition.h"

namespace replicurve {
namespace {

constexpr double kLongStep = 1e100;  // A proximal step of this length lands on a minimiser.

double SlopeRounding(const Loss::Knot& knot) {
  return 1e-12 * (std::abs(knot.before.slope) + std::abs(knot.after.slope)) + 1e-15;
}

}  // namespace

bool Loss::Knot::convex() const {
  return after.slope >= before.slope - SlopeRounding(*this) &&
         std::abs(after.value - before.value) <= 1e-12 * (1 + std::abs(before.value));
}

bool Loss::Knot::kinked() const { return after.slope > before.slope + SlopeRounding(*this); }

// The root of f + step slope(f) = point, by Newton's method within a bracket.
Loss::Proximal Loss::Definition::SmoothProx(double point, double step) const {
  for (const auto& [knot, before, after] : knots) {
    if (point - knot >= step * before.slope && point - knot <= step * after.slope)
      return {knot, (point - knot) / step, 1 / step};
  }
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
  if (!pieces.empty()) knots.clear();
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const Piece& piece = pieces[i];
    if (!(piece.at_centre.curvature >= 0)) Refuse("the loss {} has a concave piece", name);
    if (i == 0) continue;
    if (!(piece.start > pieces[i - 1].start))
      Refuse("the pieces of the loss {} are out of order", name);
    knots.push_back({piece.start, pieces[i - 1].AtOffset(piece.start - pieces[i - 1].centre),
                     piece.AtOffset(piece.start - piece.centre)});
  }
  const bool confined =
      !pieces.empty() && (std::isfinite(pieces.front().start) || std::isfinite(end));
  kinked = confined || std::ranges::any_of(knots, &Knot::kinked);
  convex = std::ranges::all_of(knots, &Knot::convex);
}

Loss::Interval Loss::Definition::FindMinimisers() const {
  if (!smooth) {
    const double far =
        1e6 *
        (1 + std::abs(knots.empty() ? PiecewiseProx(0, kLongStep).point
                                    : std::max(-knots.front().position, knots.back().position)));
    const auto from = [&](double point) {
      const double landed = PiecewiseProx(point, kLongStep).point;
      if (std::abs(landed) >= far / 2) return landed * kInfinity;
      return std::abs(landed) < 1e-50 ? 0 : landed;
    };
    return {from(-far), from(far)};
  }
  // A flat piece has no slope just beyond its knot.
  const auto flat = [this](double knot, double side) {
    return At(knot + side * 1e-3 * (1 + std::abs(knot))).slope == 0;
  };
  std::optional<double> low;
  std::optional<double> high;
  for (const Knot& knot : knots) {
    if (!low && flat(knot.position, +1) && !flat(knot.position, -1)) low = knot.position;
    if (flat(knot.position, -1) && !flat(knot.position, +1)) high = knot.position;
  }
  if (low || high) return {low.value_or(-kInfinity), high.value_or(kInfinity)};
  const double least = SmoothProx(0, kLongStep).point;
  const bool rises_beyond =
      least == 0 || least * At(1.1 * least).slope > 0 || std::abs(least) < 1e-9;
  return rises_beyond ? Interval{least, least} : Interval{least * kInfinity, least * kInfinity};
}

void Loss::Definition::InspectShape() {
  InspectKnots();
  minimisers = convex ? FindMinimisers() : Interval{};
  const auto is_even_at = [&](double u) {
    return std::abs(At(-u).value - At(u).value) <= 1e-12 * std::abs(At(u).value);
  };
  const bool centred = smooth || pieces.front().start == -end;
  even =
      centred && is_even_at(0.3) && is_even_at(1.7) && is_even_at(7) &&
      (is_even_at(40) || std::isinf(At(40).value)) &&
      std::ranges::all_of(knots, [&](const Knot& knot) { return is_even_at(1.5 * knot.position); });
  is_square = argument == Argument::kResidual && even && pieces.size() == 1 && At(1).value == 0.5 &&
              At(0).curvature == 1;
}

Loss::Loss(Definition definition)
    : definition_(std::make_shared<const Definition>(std::move(definition))) {}

namespace {

Loss Inspected(Loss::Definition definition) {
  definition.for_classes = definition.argument == Loss::Argument::kMargin;
  definition.predicts_label = definition.argument == Loss::Argument::kResidual;
  definition.InspectShape();
  return Loss(std::move(definition));
}

Loss Constraint(const Loss& like, double low, double high, double value = 0) {
  return Inspected({.name = like.name(),
                    .argument = like.argument(),
                    .pieces = {{low, 0, {value}}},
                    .end = high});
}

// A loss that is another function for each label, from a map of each.
Loss ForEachLabel(const Loss& loss, const std::function<Loss(const Loss&)>& map) {
  return Loss({.name = loss.name(), .argument = loss.argument(), .at_label = [loss, map](double y) {
                 return map(loss.AtLabel(y));
               }});
}

}  // namespace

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
  return Inspected({.name = std::move(name),
                    .argument = argument,
                    .smooth = std::move(function),
                    .logit_scale = logit_scale});
}

Loss Loss::Piecewise(std::string name, Argument argument, std::vector<Piece> pieces) {
  if (pieces.empty() || pieces.front().start != -kInfinity) {
    Refuse("the first piece of the loss {} must start at minus infinity", name);
  }
  return Inspected({.name = std::move(name), .argument = argument, .pieces = std::move(pieces)});
}

Loss Loss::WithParameter(double value) const {
  if (family_ == nullptr) Refuse("the {} loss has no parameter", name());
  Loss member = family_(value);
  member.family_ = family_;
  return member;
}

Loss Loss::AtLabel(double y) const { return by_label() ? definition_->at_label(y) : *this; }

double Loss::ValueAt(double y, double u) const {
  return definition_->value_at ? definition_->value_at(y, u) : AtLabel(y)(u).value;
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
bool Loss::by_label() const { return static_cast<bool>(definition_->at_label); }
std::span<const Loss::Knot> Loss::knots() const { return definition_->knots; }
const Formula* Loss::formula() const {
  return definition_->formula ? &*definition_->formula : nullptr;
}
bool Loss::bends_anywhere() const { return definition_->bends_anywhere; }
bool Loss::for_classes() const { return definition_->for_classes; }
bool Loss::predicts_label() const { return definition_->predicts_label; }

Loss::Interval Loss::minimisers() const {
  return definition_->minimisers ? *definition_->minimisers : definition_->FindMinimisers();
}

double Loss::growth() const {
  const auto steepest = [this](double u) { return std::max((*this)(u).slope, -(*this)(-u).slope); };
  return std::isinf(steepest(2e9))
             ? kInfinity
             : 1 + std::round(1e3 * std::log2(steepest(2e9) / steepest(1e9))) / 1e3;
}

bool Loss::falls_slowly() const {
  return std::isinf(minimisers().low) && pieces().empty() &&
         std::abs(Prox(0, 1e12).point) > 10 * std::abs(Prox(0, 1e6).point);
}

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
  for (Knot& knot : shifted.knots) knot.position += distance;
  shifted.end += distance;
  shifted.on_margins = {};
  if (shifted.smooth)
    shifted.smooth = [original = *this, distance](double u) { return original(u - distance); };
  return Inspected(std::move(shifted));
}

// For an even loss and y^2 = 1, loss(f - y) = loss(y f - 1).
Loss Loss::OnMargins() const {
  if (argument() == Argument::kMargin) return *this;
  if (definition_->on_margins.valid()) return definition_->on_margins.get();
  Definition on_margins = *definition_;
  on_margins.argument = Argument::kMargin;
  return Loss(std::move(on_margins)).Shifted(1);
}

Loss Loss::AsConstraint() const {
  if (by_label()) {
    // A tail exp(-u / length) is as small at a margin in proportion to its length.
    return ForEachLabel(*this, [](const Loss& loss) {
      const auto [low, high] = loss.minimisers();
      if (low != kInfinity)
        return Constraint(loss, low, high, std::isinf(low) ? 0 : loss(low).value);
      const Value tail = loss(loss.Prox(0, 1e12).point);
      return Constraint(loss, -tail.slope / tail.curvature, kInfinity);
    });
  }
  const auto [low, high] = minimisers();
  return Constraint(*this, low == kInfinity ? 1 : low, high);
}

Loss Loss::AsCone() const {
  if (by_label()) return ForEachLabel(*this, &Loss::AsCone);
  const auto [low, high] = minimisers();
  return Constraint(*this, low == -kInfinity ? low : 0, high == kInfinity ? high : 0);
}

}  // namespace replicurve
