#pragma once

#include <cmath>
#include <numbers>

// The standard normal distribution.
namespace replicurve {

inline double NormalDensity(double x) {
  return std::numbers::inv_sqrtpi / std::numbers::sqrt2 * std::exp(-x * x / 2);
}

inline double NormalCdf(double x) { return std::erfc(-x * (1 / std::numbers::sqrt2)) / 2; }

// E max(0, x + Z)^2 for a standard normal Z.
inline double PositivePartSquared(double x) {
  return (1 + x * x) * NormalCdf(x) + x * NormalDensity(x);
}

}  // namespace replicurve
