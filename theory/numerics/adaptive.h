#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

// Adaptive quadrature of many integrands at once, by Kronrod's rule of 21 points. Its difference
// from the Gauss rule of 10 among them is about the error of the latter, so its own is far smaller.
namespace replicurve {

struct KronrodNode {
  double position;  // On [0, 1].
  double weight;
  double surplus;  // Over its weight in the Gauss rule.
};
[[nodiscard]] std::span<const KronrodNode> KronrodRule();

// The simplest `Sums`. The first is a mass, against which the others may be small.
template <int kCount>
struct Integrals {
  using Values = Eigen::Array<double, kCount, 1>;

  void Add(double weight, const Integrals& other) { values += weight * other.values; }
  [[nodiscard]] Values Gauges() const { return values; }
  [[nodiscard]] Values Scales() const { return values.abs() + 1e-12 * values(0); }

  Values values = Values::Zero();
};

// `Sums` has Add(weight, other), and two functions that give an Eigen array: Gauges() has the
// values whose accuracy counts, and Scales() the sizes against which to measure the errors in
// those.
//
// Integrates from the first edge to the last. Returns nothing if that takes too many panels.
// `importance` is the integral's share in a larger one.
template <typename Sums, typename Integrand>
std::optional<Sums> IntegrateAdaptively(std::span<const double> edges, const Integrand& integrand,
                                        double importance = 1) {
  const double tolerance = std::min(2e-9 / importance, 1e-2);
  constexpr std::size_t kMostSplits = 400;
  using Gauges = decltype(Sums().Gauges());
  struct Panel {
    double low;
    double high;
    Sums sums;
    Gauges errors;
  };
  const auto panel_on = [&](double low, double high) {
    Panel panel{low, high, {}, Gauges::Zero()};
    for (const auto& [position, weight, surplus] : KronrodRule()) {
      const Sums here = integrand(std::lerp(low, high, position));
      panel.sums.Add(weight * (high - low), here);
      panel.errors += surplus * (high - low) * here.Gauges();
    }
    return panel;
  };
  std::vector<Panel> panels;
  for (std::size_t i = 1; i < edges.size(); ++i) panels.push_back(panel_on(edges[i - 1], edges[i]));
  for (std::size_t splits = 0; splits < kMostSplits + edges.size(); ++splits) {
    Sums total;
    Gauges scales = Gauges::Constant(1e-300);
    for (const Panel& panel : panels) {
      total.Add(1, panel.sums);
      scales += panel.sums.Scales();
    }
    const auto error = [&](const Panel& panel) {
      return (scales.isFinite()).select(panel.errors.abs() / scales, 0).maxCoeff();
    };
    Panel& worst = *std::ranges::max_element(panels, {}, error);
    if (!(error(worst) > tolerance)) return total;
    const double middle = (worst.low + worst.high) / 2;
    const Panel upper = panel_on(middle, worst.high);
    worst = panel_on(worst.low, middle);
    panels.push_back(upper);
  }
  return {};
}

}  // namespace replicurve
