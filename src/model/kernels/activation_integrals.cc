// Means of an activation over Gaussian inputs, by quadrature.

#include <cmath>
#include <functional>
#include <utility>

#include "base/numbers.h"
#include "base/refuse.h"
#include "model/kernels/activation.h"
#include "model/kernels/normal_rule.h"
#include "model/kernels/typed_activation.h"

namespace replicurve {
namespace {

// The edges in Z of panels that resolve act(deviation Z). None if it has no finite variance.
std::vector<double> EdgesFor(const ScalarFunction& activation, std::span<const double> kinks,
                             double deviation) {
  constexpr double kReach = 13;  // Hermite functions fall only as the root of the normal density.
  std::vector<double> marks;
  for (const double kink : kinks) marks.push_back(kink / deviation);
  // An activation varies most where u is of order 1, which wide inputs could step over.
  for (int power = 2; std::ldexp(1, power) < deviation; power += 2)
    marks.insert(marks.end(),
                 {std::ldexp(-1, power) / deviation, std::ldexp(1, power) / deviation});
  return ResolveNormalMean([&](double z) { return activation(deviation * z); }, marks, kReach)
      .edges;
}

std::vector<double> EdgesFor(const TypedActivation& activation, double deviation) {
  std::vector<double> edges =
      EdgesFor(std::cref(activation.expression()), activation.kinks(), deviation);
  if (edges.empty()) {
    Refuse(
        "the activation formula '{}' has no finite variance, or varies too fast, on inputs of "
        "variance {:.4g}",
        activation.expression().formula().text(), Square(deviation));
  }
  return edges;
}

HermiteSeries ProjectOnHermite(const ScalarFunction& activation, std::vector<double> edges,
                               double deviation, std::size_t terms) {
  // The last polynomial turns by at most 16 radians in a panel.
  const double reach = edges.back();
  const int panels = static_cast<int>(reach * std::sqrt(terms) / 16) + 1;
  for (int i = 1 - panels; i < panels; ++i) edges.push_back(reach * i / panels);
  TidyEdges(edges, reach);
  std::vector<double> roots(terms + 1);
  for (std::size_t k = 0; k <= terms; ++k) roots[k] = std::sqrt(k);
  HermiteSeries series{std::vector<double>(terms)};
  ForEachNormalNode(edges, [&](double z, double probability) {
    const double value = activation(deviation * z);
    series.mean_square += probability * value * value;
    double previous = 0;
    double current = probability * value;
    for (std::size_t k = 0; k < terms; ++k) {
      series.coefficients[k] += current;
      previous = std::exchange(current, (z * current - roots[k] * previous) / roots[k + 1]);
    }
  });
  return series;
}

}  // namespace

// Each moment is summed about the earlier ones, so that a small one keeps its digits.
ActivationMoments IntegrateMoments(const TypedActivation& activation, double deviation) {
  constexpr double kRounding = 1e-14;
  const std::vector<double> edges = EdgesFor(activation, deviation);
  const auto mean_of = [&](const auto& term) {
    double sum = 0;
    ForEachNormalNode(edges, [&](double z, double probability) {
      sum += probability * term(z, activation.expression()(deviation * z));
    });
    return sum;
  };
  const double mean = mean_of([](double /*z*/, double value) { return value; });
  const double linear = mean_of([&](double z, double value) { return z * (value - mean); });
  const double rest =
      mean_of([&](double z, double value) { return Square(value - mean - linear * z); });
  const double variance = Square(linear) + rest;
  const double rounding = kRounding * std::sqrt(variance + Square(mean));
  if (!(variance > Square(rounding))) {
    Refuse("the activation formula '{}' is constant on inputs of variance {:.4g}",
           activation.expression().formula().text(), Square(deviation));
  }
  return {std::abs(mean) > rounding ? mean : 0, linear / deviation, variance,
          rest > Square(rounding) ? rest : 0};
}

HermiteSeries HermiteSeriesOf(const TypedActivation& activation, double deviation,
                              std::size_t terms) {
  return ProjectOnHermite(std::cref(activation.expression()), EdgesFor(activation, deviation),
                          deviation, terms);
}

// The built-in activations have no kink but at 0, which is always an edge.
HermiteSeries HermiteSeriesOf(const ActivationFunction& activation, double deviation,
                              std::size_t terms) {
  if (const TypedActivation* typed = activation.typed())
    return HermiteSeriesOf(*typed, deviation, terms);
  const ScalarFunction function = [&](double u) { return Apply(activation.built_in(), u); };
  std::vector<double> edges = EdgesFor(function, {}, deviation);
  if (edges.empty())
    Refuse("the activation varies too fast on inputs of variance {:.4g}", Square(deviation));
  return ProjectOnHermite(function, std::move(edges), deviation, terms);
}

}  // namespace replicurve
