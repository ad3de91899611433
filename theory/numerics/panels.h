#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/gsl.h"

// Composite Gauss-Legendre quadrature, on panels that follow what is known of the integrand.
namespace replicurve {

// Standard deviations beyond which a Gaussian is negligible even beside its own tail at 1e-10.
inline constexpr double kGaussianReach = 11;

// A place where an integrand varies.
class Feature {
 public:
  // Something as smooth as a Gaussian of this deviation, and constant beyond its reach.
  static Feature Gaussian(double centre, double deviation) {
    return {centre, 3.7 * deviation, kGaussianReach * deviation};
  }

  // Varies no faster than panels of this width resolve, and is constant beyond `reach`.
  static Feature Uniform(double centre, double width, double reach) {
    return {centre, width, reach};
  }

  // Analytic but for singularities this far above and below the centre. Panels widen with distance.
  static Feature Pole(double centre, double distance) { return {centre, 1.25 * distance, kGraded}; }

  // How far a panel that starts at x may extend.
  [[nodiscard]] double EdgeAfter(double x) const;

 private:
  static constexpr double kGraded = -1;

  Feature(double centre, double width, double reach)
      : centre_(centre), width_(width), reach_(reach) {}

  double centre_;
  double width_;
  double reach_;
};

// The end of the panel that starts at x: beyond x, and at most `limit`.
[[nodiscard]] double EdgeAfter(std::span<const Feature> features, double x, double limit);

[[nodiscard]] std::span<const QuadratureNode> PanelRule();

// Calls visit(x, weight) at the nodes of a rule for the interval from `low` to `high`.
template <typename Visitor>
void ForEachNode(std::span<const Feature> features, double low, double high, const Visitor& visit) {
  for (double start = low; start < high;) {
    const double stop = EdgeAfter(features, start, high);
    for (const auto& [position, weight] : PanelRule()) {
      visit(start + position * (stop - start), weight * (stop - start));
    }
    start = stop;
  }
}

}  // namespace replicurve
