// The dual of an activation is E act(u) act(v) / E act(u)^2, for standard normal u and v with the
// correlation c. It is the series sum_k a_k^2 c^k in the Hermite coefficients a_k, which converges
// quickly if the activation is smooth. At a kink it does not. But the dual is still smooth in the
// angle arccos c, and is then interpolated between quadratures.

#include "model/kernels/typed_activation.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <utility>

#include "base/numbers.h"
#include "base/refuse.h"
#include "model/formulas/kinks.h"
#include "model/kernels/normal_rule.h"

namespace replicurve {
namespace {

constexpr double kPairReach = 9;
constexpr std::size_t kMostPairEdges = 30;  // The work grows as their square.

// The terms a_k^2 / E act^2. Empty unless they give the dual and its slope to 15 digits.
std::vector<double> DualSeries(const HermiteSeries& hermite) {
  constexpr double kRounding = 1e-29;  // The square of the coefficients' errors.
  std::vector<double> terms;
  for (const double coefficient : hermite.coefficients) {
    const double term = Square(coefficient) / hermite.mean_square;
    terms.push_back(term > kRounding ? term : 0);
  }
  if (std::accumulate(terms.end() - 20, terms.end(), 0.0) > 1e-19 ||
      std::accumulate(terms.begin(), terms.end(), 0.0) < 1 - 1e-13)
    return {};
  while (terms.back() == 0) terms.pop_back();
  return terms;
}

// E f(u) f(v) at any angle between u and v.
class PairMean {
 public:
  PairMean(const ScalarFunction& f, std::span<const double> kinks)
      : f_(f), kinks_(kinks), edges_(ResolveNormalMean(f, kinks, kPairReach).edges) {
    ForEachNormalNode(
        edges_, [&](double u, double probability) { at_zero_ += probability * Square(f(u)); });
  }

  [[nodiscard]] bool is_resolved() const {
    return !edges_.empty() && edges_.size() <= kMostPairEdges;
  }
  [[nodiscard]] double at_zero() const { return at_zero_; }

  // With independent normal p and t, u = a p + b t and v = +-(a p - b t), where a >= b. Then the
  // mean over p is smooth in t, except where a kink in u meets one in v. By symmetry, half of the
  // plane is enough.
  [[nodiscard]] double At(double angle) const {
    const double sign = angle <= std::numbers::pi / 2 ? 1 : -1;
    const double a = std::max(std::cos(angle / 2), std::sin(angle / 2));
    const double b = std::min(std::cos(angle / 2), std::sin(angle / 2));
    const double reach = edges_.back();
    std::vector<double> meetings;
    for (const double in_u : kinks_) {
      for (const double in_v : kinks_) meetings.push_back((in_u - sign * in_v) / (2 * b));
    }
    std::vector<double> edges;
    const auto over_p = [&](double t) {
      if (sign > 0 && t < 0) return 0.0;
      edges = {0};
      for (const double edge : edges_)
        edges.insert(edges.end(), {(edge - b * t) / a, (sign * edge + b * t) / a});
      TidyEdges(edges, reach);
      double sum = 0;
      ForEachNormalNode({sign > 0 ? edges.begin() : std::ranges::find(edges, 0.0), edges.end()},
                        [&](double p, double probability) {
                          const double first = f_(a * p + b * t);
                          if (first != 0) sum += probability * first * f_(sign * (a * p - b * t));
                        });
      return 2 * sum;
    };
    // The constant makes the tolerance absolute.
    const auto raised = [&](double t) { return over_p(t) + at_zero_; };
    return ResolveNormalMean(raised, meetings, reach).mean - at_zero_;
  }

 private:
  const ScalarFunction& f_;
  std::span<const double> kinks_;
  std::vector<double> edges_;
  double at_zero_ = 0;
};

// E f(u) f(v) / scale, as a function of the angle. Empty if that is not smooth enough.
std::optional<AngleSeries> InterpolatePairMean(const ScalarFunction& f,
                                               std::span<const double> kinks, double scale) {
  constexpr int kLastDegree = 256;
  const PairMean mean(f, kinks);
  if (!mean.is_resolved()) return {};
  std::vector<Quad> values;
  for (int degree = 32; degree <= kLastDegree; degree *= 2) {
    std::vector<Quad> finer(degree + 1);
    for (int i = 0; i <= degree; ++i) {
      finer[i] = i % 2 == 0 && !values.empty()
                     ? values[i / 2]
                     : mean.At(static_cast<double>(AngleSeries::Node(i, degree))) / scale;
      if (std::isnan(static_cast<double>(finer[i]))) return {};
    }
    values = std::move(finer);
    const double tolerance = (degree < kLastDegree ? 5e-16 : 1e-12) * mean.at_zero() / scale;
    AngleSeries series = AngleSeries(values).Chopped(tolerance);
    if (series.degree() < degree - degree / 8) return series;
  }
  return {};
}

// Fits a function whose terms beyond about this degree vanish to 34 digits.
template <typename Function>
AngleSeries FitAngleSeries(int degree, const Function& function) {
  std::vector<Quad> values(degree + 1);
  for (int i = 0; i <= degree; ++i) values[i] = function(AngleSeries::Node(i, degree));
  return AngleSeries(values).Chopped(1e-33);
}

}  // namespace

ActivationFunction::ActivationFunction(const Formula& formula)
    : typed_(std::make_shared<const TypedActivation>(formula)) {}

TypedActivation::TypedActivation(const Formula& formula)
    : expression_(formula, {"u"}, "activation"), kinks_(FindKinks(expression_, Path::Along(0))) {
  jumps_ = std::ranges::any_of(kinks_, [&](double kink) {
    if (std::abs(kink) > kPairReach) return false;
    const auto rise = [&](double step) {
      return std::abs(expression_(kink + step) - expression_(kink - step));
    };
    return rise(1e-13) > std::max(rise(1e-7) / 2, 1e-13 * std::abs(expression_(kink + 1e-7)));
  });
}

TypedActivation::DualForms TypedActivation::FindDual() const {
  const ScalarFunction value = [&](double u) { return expression_(u); };
  const ScalarFunction slope = [&](double u) { return expression_.Derivatives(0, {u, 0}).slope; };
  const HermiteSeries hermite = HermiteSeriesOf(*this, 1, 400);
  if (hermite.mean_square == 0)
    Refuse("the activation formula '{}' is zero", expression_.formula().text());
  DualForms forms{.series = DualSeries(hermite)};
  if (forms.series.empty() && kinks_.empty())
    forms.series = DualSeries(HermiteSeriesOf(*this, 1, 6400));
  if (!forms.series.empty()) return forms;

  std::vector<double> near = kinks_;
  std::erase_if(near, [](double kink) { return std::abs(kink) > 2 * kPairReach; });
  const std::optional<AngleSeries> mean =
      InterpolatePairMean(jumps_ ? value : slope, near, hermite.mean_square);
  if (!mean) {
    Refuse("the activation formula '{}' varies too sharply for a network's kernel to be found",
           expression_.formula().text());
  }
  if (jumps_) {
    const Quad top = (*mean)(Quad(0));
    forms.fall =
        FitAngleSeries(mean->degree() + 1, [&](Quad angle) { return top - (*mean)(angle); });
  } else {
    // The dual's slope is the mean of the slopes' product. Integrating it keeps the dual's exact
    // form near c = 1 and -1, which decides the kernel's high degrees.
    forms.slope = *mean;
    forms.fall = FitAngleSeries(mean->degree() + 32, [&](Quad angle) {
                   return (*mean)(angle)*Sin(angle);
                 }).Integral();
  }
  return forms;
}

const TypedActivation::DualForms& TypedActivation::dual() const {
  std::call_once(dual_found_, [this] { dual_ = FindDual(); });
  return dual_;
}

template <typename Real>
Dual<Real> TypedActivation::DualAt(Real c) const {
  const auto& [series, fall, slope] = dual();
  if (series.empty()) {
    const Real angle = Acos(c);
    return {c < 1 ? 1 - fall(angle) : 1, slope(angle)};
  }
  Dual<Real> sum{0, 0};
  for (std::size_t k = TermsThatMatter(c, series.size()); k-- > 0;)
    sum = {sum.value * c + series[k], sum.slope * c + sum.value};
  return sum;
}

template Dual<double> TypedActivation::DualAt(double) const;
template Dual<Quad> TypedActivation::DualAt(Quad) const;

}  // namespace replicurve
