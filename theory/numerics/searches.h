#pragma once

#include "base/gsl.h"
#include "replicurve/solution.h"

// The best ridge and the least size, for a theory that is known only through its error at a point.
// An error of NaN means that the point has no solution, and fails the search.
namespace replicurve {

struct RidgeRange {
  double low;  // Where to scan at least.
  double high;

  bool includes_infinity;
};

[[nodiscard]] double SearchRidge(const ScalarFunction& error_at_ridge, const RidgeRange& range);

// From one sample to `largest`, by factors of exp(log_step).
[[nodiscard]] SampleSize SearchSize(const ScalarFunction& error_at_size, double target,
                                    double largest, double log_step);

}  // namespace replicurve
