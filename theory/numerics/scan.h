#pragma once

#include "base/gsl.h"

// Searches along the logarithm of a resolution, a ridge or a size.
namespace replicurve {

// The sums are analytic for |Im ln t| < pi, so no feature of a curve is as narrow as this.
inline constexpr double kScanStep = 0.2;

// This far outside the eigenvalues' range, each sum is one power of t.
inline constexpr double kBeyondSpectrum = 5;

inline constexpr double kLogTolerance = 1e-14;

// The first root of `miss` on the way from `start`, where it is positive, to `stop`. NaN if there
// is none, or if `miss` is NaN before it. A dip may reach zero between two steps, so each local
// minimum that could is refined.
[[nodiscard]] double FirstRoot(const ScalarFunction& miss, double start, double stop, double step);

}  // namespace replicurve
