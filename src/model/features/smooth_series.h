#pragma once

#include <functional>

#include "model/features/compressor.h"

// Gregory's formula turns a sum of levels that vary smoothly with their index into an integral and
// a few terms at each end,
//
//   sum_{k=a}^{b} f(k) = integral_a^b f + sum_j w_j [f(a + j) + f(b - j)],
//
// and the quadrature nodes of that are compressed like any other levels.
namespace replicurve {

struct SmoothSeries {
  // The level at k, with its multiplicity and its power multiplied by `weight`.
  std::function<Level(double k, double weight)> at;

  // The levels vary on the scale k / steepness.
  double steepness = 1;

  // The least index from which the formula is exact to rounding.
  [[nodiscard]] double Junction() const;

  // `inwards` is +1 at the first index, and -1 at the last.
  void AddEndTerms(double end, double inwards, const std::function<void(const Level&)>& add) const;
  void AddIntegral(double from, double to, const std::function<void(const Level&)>& add) const;
};

}  // namespace replicurve
