#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/numbers.h"
#include "model/features/spectral_nodes.h"
#include "replicurve/spectrum.h"

namespace replicurve {

// Levels are listed in decreasing order of this key.
inline constexpr auto kLevelKey = [](const Level& level) {
  return std::tie(level.eigenvalue, level.power, level.multiplicity);
};

// The places of the levels, taken in that order.
[[nodiscard]] std::vector<std::size_t> OrderOf(std::span<const Level> levels);

// Compresses levels, and adds up what the compression does not keep exactly.
struct LevelTotals {
  void Add(const Level& level) {
    if (level.eigenvalue == 0) {
      unlearnable += level.power;
      return;
    }
    compressor.Add(level);
    rank += level.multiplicity;
    smallest_eigenvalue = std::min(smallest_eigenvalue, level.eigenvalue);
    largest_eigenvalue = std::max(largest_eigenvalue, level.eigenvalue);
  }
  void Merge(const LevelTotals& other);

  Compressor compressor;
  double rank = 0;
  double unlearnable = 0;
  double smallest_eigenvalue = kInfinity;
  double largest_eigenvalue = 0;
};

// A layer of random features is a Gaussian projection of its inputs, and independent noise.
struct FeatureLayer {
  Spectrum inputs;
  double width;
  double ridge;  // The noise's variance over the projection's squared slope.
  double gain;   // That squared slope.
  std::function<Spectrum(const Spectrum&)> on;  // The same layer on other inputs.
};

// What each kind of source fills in.
struct Spectrum::Contents {
  // Sets the measure, the trace and the learnable power, once the rank is known.
  void SetNodes(std::span<const Band> bands);

  // Sets those, the rank, the unlearnable power and the extreme eigenvalues.
  void SetLevels(LevelTotals& totals);

  [[nodiscard]] static const Contents& Of(const Spectrum& spectrum) { return *spectrum.contents_; }

  // Measure::Nodes, with the spectrum's own power.
  [[nodiscard]] static std::vector<Level> NodesOf(const Spectrum& spectrum, double t);

  // The same finite spectrum, with sums that also hold between -smallest_eigenvalue and 0. Empty
  // if that takes too many levels.
  [[nodiscard]] static std::optional<Spectrum> ExactAtEdge(const Spectrum& spectrum);

  // The same spectrum, in which no level above this share of the largest eigenvalue is compressed.
  // Its sums also hold for a pole near those levels. Empty if they are too many.
  [[nodiscard]] static std::optional<Spectrum> ExactAbove(const Spectrum& spectrum, double share);

  // Measure::Sums at t < 0. They are NaN from minus the least eigenvalue on.
  [[nodiscard]] SpectralSums SumsBelowZero(double t) const;

  std::unique_ptr<const Measure> measure;
  mutable std::unique_ptr<const Measure> uncompressed;  // Once SumsBelowZero needs it.
  mutable std::mutex uncompressing;
  double rank = 0;
  double trace = 0;
  double learnable = 0;
  double unlearnable = 0;
  double largest_eigenvalue = 0;
  double smallest_eigenvalue = 0;
  double finest_resolution = 1e-305;
  bool exact_at_edge = false;     // The band of the smallest eigenvalues is not interpolated.
  double interpolated_below = 0;  // The upper end of the first band that is.
  std::vector<std::string> notes;

  std::optional<std::pair<double, double>> decays;  // Of a power law's eigenvalues and power.
  LevelRows rows;                                   // Of a listed spectrum, as they were given.
  std::optional<FeatureLayer> layer;                // Of random features, the last.

  double level_count = 0;  // 0 if the levels are not known one by one.
  std::function<std::vector<Level>(std::size_t count)> leading_levels;
  std::function<Tail(std::size_t levels)> tail_after;
  std::function<std::vector<Band>(double levels)> bands_after;  // Of a power law.
};

}  // namespace replicurve
