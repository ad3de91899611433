#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "replicurve/kernel.h"

namespace replicurve {

[[nodiscard]] double Apply(Activation activation, double u);
[[nodiscard]] double Apply(const ActivationFunction& activation, double u);

[[nodiscard]] constexpr bool IsErf(Activation activation) {
  return activation == Activation::kErf || activation == Activation::kScaledErf;
}

// Either erf unit is erf(u / sqrt(2 s)): the mean sign of u plus normal noise of this variance s.
[[nodiscard]] constexpr double ErfVariance(Activation activation) {
  return activation == Activation::kErf ? 0.5 : 1;
}

[[nodiscard]] bool Jumps(const ActivationFunction& activation);

// Of act(u), for a centred Gaussian u.
struct ActivationMoments {
  double mean;
  double slope;  // E act'(u)
  double variance;
  double rest;  // What the linear part, slope u, leaves of the variance.
};

// Throws InputError for a formula that is constant, or has no finite variance.
[[nodiscard]] ActivationMoments MomentsOf(const ActivationFunction& activation,
                                          double input_variance);

[[nodiscard]] ActivationMoments IntegrateMoments(const TypedActivation& activation,
                                                 double deviation);

// act(deviation Z) = sum_k coefficients[k] He_k(Z) / sqrt(k!), for a standard normal Z.
struct HermiteSeries {
  std::vector<double> coefficients;
  double mean_square = 0;
};

[[nodiscard]] HermiteSeries HermiteSeriesOf(const ActivationFunction& activation, double deviation,
                                            std::size_t terms);
[[nodiscard]] HermiteSeries HermiteSeriesOf(const TypedActivation& activation, double deviation,
                                            std::size_t terms);

// The dual activation is one layer's map from the correlation c of its inputs to that of its
// outputs.
template <typename Real>
struct Dual {
  Real value;
  Real slope;
};

// How many of a power series' terms, none above 1, its sum needs in this precision.
template <typename Real>
std::size_t TermsThatMatter(Real x, std::size_t terms) {
  const double size = std::abs(static_cast<double>(x));
  const double needed = size < 0.99 ? (sizeof(Real) > 8 ? 80 : 36) / -std::log(size) + 2 : 1e9;
  return static_cast<std::size_t>(std::min(needed, static_cast<double>(terms)));
}

// E tanh(u) tanh(u') / E tanh(u)^2 = sum_k series[k] c^(2k + 1), for unit variances and correlation
// c.
[[nodiscard]] std::span<const double> TanhSeries();

}  // namespace replicurve
