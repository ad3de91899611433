#include "theory/dynamics/sample_edges.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "model/features/spectrum_contents.h"
#include "theory/numerics/scan.h"
#include "theory/ridge/resolution.h"

namespace replicurve {

// The turn is at a positive t, below the one at ridge 0.
double SampleEdgeBelowRank(const Spectrum& spectrum, double n) {
  const auto [status, ridgeless] = SolveResolution(spectrum, n, 0);
  if (status != Status::kOk) return 0;
  const auto spare = [&](double log_t) {
    const SplitDimension df1 = spectrum.Dimension(std::exp(log_t));
    return SamplesBeyond(df1, n) + df1.gained_rate + df1.lost_rate;
  };
  const double high = std::log(ridgeless);
  const double low = std::max(high - 50, std::log(spectrum.finest_resolution()));
  // From above, since `spare` cancels to rounding far below the root if some modes act as a ridge.
  const double root = FirstRoot(spare, high, low, -4);
  const double t = std::exp(std::isnan(root) ? low : root);
  return -t * SamplesBeyond(spectrum.Dimension(t), n) / n;
}

// The turn lies between 0 and minus the features' own least eigenvalue. Random features know that
// one only within a factor of 4; beyond it their sums are no longer real.
double SampleEdgeAboveRank(const Spectrum& spectrum, double n) {
  double edge = 0;
  double inside = 0;
  double outside =
      spectrum.smallest_eigenvalue() * (Spectrum::Contents::Of(spectrum).layer ? 4 : 1);
  for (int step = 0; step < 30; ++step) {
    const double depth = (inside + outside) / 2;
    const ComplexSums sums = spectrum.Sums(std::complex(-depth, kOffAxis * depth));
    const bool before_turn = (sums.modes_h - sums.modes_hg).real() < n &&
                             std::abs(sums.modes_h.imag()) < 1e-5 * sums.modes_h.real();
    (before_turn ? inside : outside) = depth;
    if (before_turn) edge = depth * (1 - sums.modes_h.real() / n);
  }
  return edge;
}

double BottomEdge(const Spectrum& spectrum) {
  const std::optional<FeatureLayer>& layer = Spectrum::Contents::Of(spectrum).layer;
  if (!layer || layer->ridge > 0 || layer->width <= layer->inputs.rank())
    return spectrum.smallest_eigenvalue();
  return layer->gain * SampleEdgeAboveRank(layer->inputs, layer->width);
}

double TopEdge(const Spectrum& spectrum) {
  const std::optional<FeatureLayer>& layer = Spectrum::Contents::Of(spectrum).layer;
  if (!layer) return spectrum.largest_eigenvalue();
  return layer->gain * (SampleTopEdge(layer->inputs, layer->width) + layer->ridge / layer->width);
}

// The turn is left of the spectrum, where df2 falls from infinity to 0.
double SampleTopEdge(const Spectrum& spectrum, double n) {
  const double top = TopEdge(spectrum);
  if (std::isinf(n)) return top;
  const auto sums_at = [&](double log_gap) {
    const double gap = std::exp(log_gap);
    return spectrum.Sums(std::complex(-top - gap, kOffAxis * gap));
  };
  const auto excess = [&](double log_gap) {
    const ComplexSums sums = sums_at(log_gap);
    return std::log((sums.modes_h - sums.modes_hg).real() / n);
  };
  const double near = std::log(1e-7 * top);
  const double far = std::log(top + 4 * spectrum.trace() / n);
  const double turn = excess(near) > 0 ? FindRoot(excess, near, far, 1e-7) : near;
  return (top + std::exp(turn)) * (1 - sums_at(turn).modes_h.real() / n);
}

double SampleTopBound(const Spectrum& spectrum, double n) {
  return Square(std::sqrt(spectrum.largest_eigenvalue()) + std::sqrt(spectrum.trace() / n));
}

// The slowest rate of the flow is at least the ridge per sample, and about t (1 - gamma)^2 / 4.
bool HasConverged(const Spectrum& spectrum, const Problem& problem, const Solution& limit) {
  const double per_sample = problem.ridge / problem.samples;
  const double scale = limit.resolution > 0 ? limit.resolution : spectrum.smallest_eigenvalue();
  return problem.time() * std::max(per_sample, scale * Square(limit.replicon) / 100) > 40;
}

}  // namespace replicurve
