#include "theory/dynamics/sgd_errors.h"

#include <cmath>
#include <vector>

namespace replicurve {
namespace {

constexpr double kMostPairs = 2e8;  // Of nodes, which take a few seconds.

// Rounding and the quadrature leave about this share of the sizes of the terms.
constexpr double kSumError = 4 * kEpsilon;

// The sum over half a contour gives the real part of that over the whole.
Rounded Doubled(const ComplexSum& half) {
  return {2 * half.value.real(), 2 * kSumError * half.size};
}

// In one pass every point is new.
RoundedErrors OnBoth(const SgdEquations& equations, const auto& error_on) {
  const Rounded excess = error_on(Resolvents::kOnTest);
  return {excess, equations.one_pass() ? excess : error_on(Resolvents::kOnSample)};
}

struct ErrorsAtNode {
  StepVariable at;
  Complex weight;
  ModeErrors errors;
};

std::vector<ErrorsAtNode> ErrorsAlong(const SgdEquations& equations, const Contour& contour) {
  std::vector<ErrorsAtNode> nodes;
  nodes.reserve(contour.size());
  for (const auto& [position, weight] : contour) {
    const StepVariable at(position);
    nodes.push_back({at, weight, equations.ErrorsAt(at)});
  }
  return nodes;
}

// The error of a mean of iterates sums their covariances. Let x count the steps to one iterate, and
// v those from there to a later one. Between the two a mode follows its mean, so with a(x) its mean
// square error, twice the covariance less the term of equal times has the generating function
//
//   C(x, v) = [2 a (1 - mu^2 x v^2) / M(v) - a (1 - mu x) - 2 mu v p / M(v)] / (1 + mu x).
//
// The last term is from the start, and in many passes belongs to the full batch instead.
ComplexSum Covariances(const SgdEquations& equations, const ErrorsAtNode& node, Complex v,
                       const Resolvents& root_of_m, Resolvents::Weight on) {
  const double mu = equations.sgd().momentum;
  const Complex x = node.at.x;
  const Complex per_m = 2.0 / (equations.sgd().step_size * v);
  ComplexSum sum = node.errors.TotalOver(root_of_m, on) * (per_m * (1.0 - mu * mu * x * v * v)) -
                   node.errors.Total(on) * (1.0 - mu * x);
  if (equations.one_pass())
    sum = sum - OneTerm(per_m * mu * v * root_of_m.sums[Resolvents::kPower]);
  return sum * (1.0 / (1.0 + mu * x));
}

// The sum over a window is the coefficient of x^first v^(length - 1) in
//
//   [x C(x, v) - v C(v, v)] / [(x - v)(1 - v)].
RoundedErrors AveragedErrors(const SgdEquations& equations, const Window& window,
                             const SgdPoles& poles) {
  Poles along_window = poles.mean;
  along_window.shift = -0.5 / window.length;  // So that no v meets an x.
  const Contour starts = ContourAt(window.first, poles.square);
  const Contour lags = ContourAt(window.length - 1, along_window);
  const auto pairs = static_cast<double>(starts.size() * lags.size());
  if (pairs == 0 || 20 * pairs > kMostPairs) return kNoErrors;
  const std::vector<ErrorsAtNode> at_starts = ErrorsAlong(equations, starts);
  const std::vector<ErrorsAtNode> at_lags = ErrorsAlong(equations, lags);
  return OnBoth(equations, [&](Resolvents::Weight on) {
    ComplexSum total;
    for (const ErrorsAtNode& lag : at_lags) {
      const Resolvents root = equations.AtRootOfM(lag.at);
      const ComplexSum own = Covariances(equations, lag, lag.at.x, root, on) * lag.at.x;
      const Complex weight = lag.weight / (lag.at.one_minus_x * window.length) / window.length;
      const auto add = [&](Complex (*mirror)(Complex), const Resolvents& pole) {
        for (const ErrorsAtNode& start : at_starts) {
          const ComplexSum change =
              Covariances(equations, start, mirror(lag.at.x), pole, on) * start.at.x -
              ComplexSum{mirror(own.value), own.size};
          total = total + change * (start.weight * mirror(weight) /
                                    (mirror(lag.at.one_minus_x) - start.at.one_minus_x));
        }
      };
      add([](Complex z) { return z; }, root);
      add([](Complex z) { return conj(z); }, root.Conjugate());
    }
    return Doubled(total);
  });
}

// A quadrature for the mean of a sequence over the window. A short window lies within the reach of
// one contour, and a long one is the difference of two partial sums.
Contour ContourOfMean(const Window& window, const Poles& poles) {
  if (window.length == 1) return ContourAt(window.first, poles);
  Contour nodes;
  const auto add = [&](double steps, const auto& factor) {
    const Contour own = ContourAt(steps, poles);
    for (const auto& [s, weight] : own)
      nodes.push_back({s, weight * factor(s) / (window.length * StepVariable(s).one_minus_x)});
    return !own.empty();
  };
  const bool found = window.length < window.first / 20
                         ? add(window.first,
                               [&](Complex s) {
                                 return std::exp(s * (window.length - 1)) *
                                        StepVariable(s * window.length).one_minus_x;
                               })
                         : add(window.last(), [](Complex /*s*/) { return 1.0; }) &&
                               add(window.first - 1, [](Complex /*s*/) { return -1.0; });
  return found ? nodes : Contour();
}

}  // namespace

RoundedErrors StochasticErrors(const SgdEquations& equations, const Window& window,
                               const SgdPoles& poles) {
  if (window.length > 1) return AveragedErrors(equations, window, poles);
  const Contour contour = ContourAt(window.first, poles.square);
  if (contour.empty()) return kNoErrors;
  ComplexSum excess;
  ComplexSum train;
  for (const auto& [position, weight] : contour) {
    const ModeErrors errors = equations.ErrorsAt(StepVariable(position));
    excess = excess + errors.Total(Resolvents::kOnTest) * weight;
    train = train + errors.Total(Resolvents::kOnSample) * weight;
  }
  return {Doubled(excess), Doubled(train)};
}

RoundedErrors FullBatchErrors(const SgdEquations& equations, const Window& window,
                              const Poles& poles) {
  const Contour contour = ContourOfMean(window, poles);
  if (contour.empty() || Square(static_cast<double>(contour.size())) > kMostPairs) return kNoErrors;
  Problem flow = equations.problem();
  flow.student = Flow{equations.sgd().step_size * window.last()};  // It only sets the unit of z.
  std::vector<FlowTerm> terms;
  for (const auto& [position, weight] : contour) {
    const StepVariable at(position);
    FlowTerm& term = terms.emplace_back(equations.RidgeTerm(at));
    if (std::isnan(term.t.real())) return kNoErrors;
    term.position *= flow.time();
    term.weight = weight / at.one_minus_x;
  }
  RoundedErrors errors = ErrorsByDifferences(terms, flow);
  if (!errors.excess.IsWithin(kAccurate) && terms.size() < 300)
    errors.KeepBetter(ErrorsByLevels(terms, flow, equations.spectrum()));
  return errors;
}

}  // namespace replicurve
