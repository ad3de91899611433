#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace replicurve {

inline constexpr double kTwoOverPi = 2 * std::numbers::inv_pi;

// asin(x) / x as a polynomial in x^2 <= 1/4, right to rounding. It is Taylor's series, shortened by
// Lanczos's economisation: each high term goes with a multiple of a Chebyshev polynomial.
inline constexpr auto kArcsineSeries = [] {
  constexpr int kKept = 13;
  constexpr int kTaylorTerms = 30;
  std::array<double, kTaylorTerms> terms{1};
  for (int n = 1; n < kTaylorTerms; ++n)
    terms[n] = terms[n - 1] * (2 * n - 1) * (2 * n - 1) / (2 * n * (2 * n + 1));
  for (int n = kTaylorTerms - 1; n >= kKept; --n) {
    double chebyshev = terms[n];  // The coefficients of T_n(8 x^2 - 1), from the top down.
    for (int k = n; k > 0; --k) {
      chebyshev *= -k * (2 * k - 1) / (8.0 * (n + k - 1) * (n - k + 1));
      terms[k - 1] -= chebyshev;
    }
  }
  std::array<double, kKept> kept{};
  std::copy_n(terms.begin(), kKept, kept.begin());
  return kept;
}();

// std::asin to within 1e-15 of itself, in a form that a loop can vectorise. Beyond 1/2 it takes
// asin x = pi/2 - 2 asin sqrt((1 - x) / 2). It is NaN beyond 1.
inline double Arcsine(double x) {
  const double size = std::abs(x);
  const double square = std::min(x * x, (1 - size) / 2);
  const double fourth = square * square;
  double even = kArcsineSeries.back();  // Two chains of Horner's rule, which run side by side.
  double odd = kArcsineSeries[kArcsineSeries.size() - 2];
#pragma GCC unroll 8
  for (int k = std::ssize(kArcsineSeries) - 3; k > 0; k -= 2) {
    even = even * fourth + kArcsineSeries[k];
    odd = odd * fourth + kArcsineSeries[k - 1];
  }
  const double reduced = std::sqrt(square) * (kArcsineSeries[0] + square * (odd + square * even));
  const double beyond = 0.5 + std::copysign(0.5, size - 0.5);
  return std::copysign(beyond * (std::numbers::pi / 2) + (1 - 3 * beyond) * reduced, x);
}

}  // namespace replicurve
