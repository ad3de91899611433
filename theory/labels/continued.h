#pragma once

#include <cmath>
#include <functional>

// A Bayes curve is scanned down to q and mmse of 1e-35, where quadrature has no digits left. But
// there an average is a power of each.
namespace replicurve {

// average(q, mmse) where both are large enough shares of the signal, and its continuation
// elsewhere. The powers are whole in q, and in the square root of the mmse and any noise.
[[nodiscard]] inline double Continued(const std::function<double(double, double)>& average,
                                      double q, double mmse, double noise) {
  const double signal = q + mmse;
  const double least = 1e-10 * signal;
  const auto power = [](double near, double far, double ratio) {
    return near > 0 && far > 0 ? near * std::pow(ratio, std::round(std::log2(far / near))) : near;
  };
  if (q < least)
    return power(average(least, signal - least), average(2 * least, signal - 2 * least), q / least);
  if (mmse + noise < least) {
    return power(average(q, least - noise), average(q, 4 * least - noise),
                 std::sqrt((mmse + noise) / least));
  }
  return average(q, mmse);
}

}  // namespace replicurve
