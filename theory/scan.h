#pragma once

// Searches along ln t.
namespace replicurve {

// The sums are analytic for |Im ln t| < pi, so no feature of a curve is as narrow as this.
inline constexpr double kScanStep = 0.2;

// This far outside the eigenvalues' range, each sum is one power of t.
inline constexpr double kBeyondSpectrum = 5;

inline constexpr double kLogTolerance = 1e-14;

}  // namespace replicurve
