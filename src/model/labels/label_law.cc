#include "replicurve/label_law.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/distinct.h"
#include "base/normal.h"
#include "base/numbers.h"
#include "base/refuse.h"
#include "model/formulas/expression.h"
#include "model/labels/definition.h"

namespace replicurve {
namespace {

using LinkFunction = std::function<double(double)>;

// The distances at which a link's shape is inspected.
constexpr std::array kProbes = {1e-3, 0.07, 0.3, 0.9, 1.7, 4.1, 40.0, 1e4};

bool Near(double a, double b, double scale) { return std::abs(a - b) <= 1e-12 * scale; }

bool HasParity(const LinkFunction& link, double sign) {
  return std::ranges::all_of(
      kProbes, [&](double z) { return Near(link(-z), sign * link(z), std::abs(link(z))); });
}

// Empty unless the link is straight between its kinks.
std::vector<LabelLaw::Piece> StraightPieces(const LinkFunction& link, std::vector<double> ends) {
  ends.push_back(kInfinity);
  std::vector<LabelLaw::Piece> pieces;
  double low = -kInfinity;
  for (const double high : ends) {
    const auto inside = [&](double t) {  // Maps t > 0 to a point between low and high.
      if (std::isinf(low)) return std::isinf(high) ? t - 1 : high - t;
      return std::isinf(high) ? low + t : std::lerp(low, high, t / (1 + t));
    };
    const double slope = (link(inside(3)) - link(inside(1))) / (inside(3) - inside(1));
    const double offset = link(inside(1)) - slope * inside(1);
    for (const double t : kProbes) {
      const double z = inside(t);
      if (!Near(link(z), offset + slope * z, std::abs(offset) + std::abs(slope * z))) return {};
    }
    pieces.push_back({std::exchange(low, high), high, offset, slope});
  }
  return pieces;
}

// Whether the pieces, times this sign, never fall, and no two flat ones have the same label.
bool Rises(std::span<const LabelLaw::Piece> pieces, double sign) {
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const auto [low, high, offset, slope] = pieces[i];
    if (sign * slope < 0) return false;
    if (i == 0) continue;
    const double before = pieces[i - 1].offset + pieces[i - 1].slope * low;
    const double jump = sign * (offset + slope * low - before);
    const bool continuous = Near(jump, 0, std::abs(offset) + std::abs(slope * low));
    if (continuous ? slope == 0 && pieces[i - 1].slope == 0 : jump < 0) return false;
  }
  return !pieces.empty();
}

}  // namespace

LabelLaw::LabelLaw(Definition definition) {
  const std::vector<Piece>& pieces = definition.pieces;
  definition.linear = pieces == std::vector<Piece>{{-kInfinity, kInfinity, 0, 1}};
  definition.absolute = pieces == std::vector<Piece>{{-kInfinity, 0, 0, -1}, {0, kInfinity, 0, 1}};
  definition.censors = Rises(pieces, 1) || Rises(pieces, -1);
  definition.odd = definition.odd || definition.linear;
  definition_ = std::make_shared<const Definition>(std::move(definition));
}

const LabelLaw::Definition& LabelLaw::definition() const {
  static const LabelLaw linear = Real([](double z) { return z; });
  return definition_ ? *definition_ : *linear.definition_;
}

LabelLaw LabelLaw::Real(const std::function<double(double)>& link, std::vector<double> kinks) {
  if (!std::ranges::all_of(kinks, [](double kink) { return std::isfinite(kink); }))
    Refuse("the kinks of a link must be finite");
  SortDistinct(kinks);
  return LabelLaw({.draw = [link](double z, double /*chance*/) { return link(z); },
                   .link = link,
                   .kinks = kinks,
                   .pieces = StraightPieces(link, kinks),
                   .even = HasParity(link, 1),
                   .odd = HasParity(link, -1)});
}

LabelLaw LabelLaw::Classes(Sampler draw, std::vector<NoiseComponent> noise) {
  const auto probability = [noise](double z) {
    double positive = noise.empty() && z > 0 ? 1 : 0;
    for (const auto& [share, variance] : noise)
      positive += share * NormalCdf(z / std::sqrt(variance));
    return std::min(positive, 1.0);
  };
  return LabelLaw({.draw = std::move(draw),
                   .probability = probability,
                   .kinks = {0},
                   .noise = std::move(noise),
                   .thresholds = true});
}

LabelLaw LabelLaw::Mixture() {
  static const LabelLaw mixture(Definition{});
  return mixture;
}

LabelLaw LabelLaw::With(std::string_view parameter, double value) const {
  const std::optional<Formula>& formula = definition().formula;
  return formula && formula->IsChangedBy(parameter, value)
             ? definition().from_formula(formula->With(parameter, value))
             : *this;
}

std::vector<LabelLaw::Outcome> LabelLaw::Outcomes(double z, bool smooth) const {
  if (has_link()) return {{Link(z), 1}};
  if (definition().counts) return definition().counts(z, smooth);
  if (!definition().probability) return {};
  const double positive = Probability(z);
  return {{1, positive}, {-1, 1 - positive}};
}

double LabelLaw::Centre(double z) const {
  return definition().expression ? definition().expression->Evaluate<double>({z}) : Link(z);
}

double LabelLaw::Slope(double z) const {
  if (definition().expression) return definition().expression->Derivatives(0, {z}).slope;
  const auto piece = std::ranges::lower_bound(pieces(), z, {}, &Piece::high);
  return piece == pieces().end() ? kNan : piece->slope;
}

const ManyClasses* LabelLaw::many_classes() const {
  const std::optional<ManyClasses>& classes = definition().many_classes;
  return classes ? &*classes : nullptr;
}

bool LabelLaw::is_mixture() const {
  return !definition().draw && (many_classes() == nullptr || many_classes()->is_mixture());
}

bool LabelLaw::has_closed_posterior() const {
  return is_mixture() || thresholds() || censors() || is_absolute();
}

bool LabelLaw::is_invertible() const {
  return definition().likelihood || (has_link() && (definition().expression || !pieces().empty()));
}

double LabelLaw::Variance(double z) const {
  if (counts()) return Centre(z);
  return has_link() ? 0 : Square((*scatter())(z, 1) - Centre(z));
}

double LabelLaw::Likelihood(double y, double z) const { return definition().likelihood(y, z); }
bool LabelLaw::counts() const { return static_cast<bool>(definition().counts); }
double LabelLaw::Draw(double z, double chance) const { return definition().draw(z, chance); }
double LabelLaw::Link(double z) const { return definition().link(z); }
double LabelLaw::Probability(double z) const { return definition().probability(z); }
bool LabelLaw::classifies() const { return definition().probability || !definition().draw; }
bool LabelLaw::thresholds() const { return definition().thresholds; }
bool LabelLaw::has_link() const { return static_cast<bool>(definition().link); }
const Expression* LabelLaw::scatter() const { return definition().scatter.get(); }
std::span<const NoiseComponent> LabelLaw::noise() const { return definition().noise; }
std::span<const double> LabelLaw::kinks() const { return definition().kinks; }
std::span<const LabelLaw::Piece> LabelLaw::pieces() const { return definition().pieces; }
bool LabelLaw::even() const { return definition().even; }
bool LabelLaw::odd() const { return definition().odd; }
bool LabelLaw::is_linear() const { return definition().linear; }
bool LabelLaw::is_absolute() const { return definition().absolute; }
bool LabelLaw::censors() const { return definition().censors; }

}  // namespace replicurve
