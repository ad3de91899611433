#pragma once

#include "replicurve/problem.h"
#include "replicurve/solution.h"

// The ends of the spectrum of the covariance of n samples, which are the slowest and the fastest
// rate of training. Each is -z at a resolution where z = t (1 - df1 / n) turns, so that df2 = n.
namespace replicurve {

// A real resolution near the spectrum gets this share of itself as an imaginary part.
inline constexpr double kOffAxis = 1e-14;

// The least positive eigenvalue, with fewer samples than modes and with more.
[[nodiscard]] double SampleEdgeBelowRank(const Spectrum& spectrum, double n);
[[nodiscard]] double SampleEdgeAboveRank(const Spectrum& spectrum, double n);

// The largest eigenvalue of the features, of which Spectrum has only a bound if they are random.
// Likewise the least one, where linear features outnumber their inputs.
[[nodiscard]] double BottomEdge(const Spectrum& spectrum);
[[nodiscard]] double TopEdge(const Spectrum& spectrum);

// That of a sample, and a quick upper bound on it. Here n may be infinite.
[[nodiscard]] double SampleTopEdge(const Spectrum& spectrum, double n);
[[nodiscard]] double SampleTopBound(const Spectrum& spectrum, double n);

// Whether a gradient flow has reached `limit`, the end of its training, to rounding.
[[nodiscard]] bool HasConverged(const Spectrum& spectrum, const Problem& problem,
                                const Solution& limit);

}  // namespace replicurve
