#pragma once

#include <cmath>
#include <functional>

// A Bayes curve is scanned down to q and mmse of 1e-35, where quadrature has no digits left. But
// there an average is a power series in each.
namespace replicurve {

inline constexpr double kLeastResolved = 1e-10;  // As a share of the signal.

// average(q, mmse) where both are resolved. Elsewhere, the two leading terms of its series in q, or
// in the square root of the mmse and any noise.
[[nodiscard]] inline double Continued(const std::function<double(double, double)>& average,
                                      double q, double mmse, double noise) {
  const double signal = q + mmse;
  const double least = kLeastResolved * signal;
  const auto series = [](double at_one, double at_two, double x) {
    if (!(at_one > 0 && at_two > 0)) return at_one;
    const double power = std::round(std::log2(at_two / at_one));
    return std::pow(x, power) * std::lerp(at_one, at_two / std::exp2(power), x - 1);
  };
  if (q < least)
    return series(average(least, signal - least), average(2 * least, signal - 2 * least),
                  q / least);
  if (mmse + noise >= least) return average(q, mmse);
  const auto at = [&](double variance) {
    return average(signal - variance + noise, variance - noise);
  };
  return series(at(least), at(4 * least), std::sqrt((mmse + noise) / least));
}

}  // namespace replicurve
