#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/spectral_nodes.h"
#include "replicurve/spectrum.h"

namespace replicurve {

// What each kind of source fills in.
struct Spectrum::Contents {
  // Sets the measure, the trace and the learnable power, once the rank is known.
  void SetNodes(std::span<const Band> bands) {
    auto nodes = std::make_unique<const SpectralNodes>(bands, rank);
    trace = nodes->trace();
    learnable = nodes->power();
    measure = std::move(nodes);
  }

  std::unique_ptr<const Measure> measure;
  double rank = 0;
  double trace = 0;
  double learnable = 0;
  double unlearnable = 0;
  double largest_eigenvalue = 0;
  double smallest_eigenvalue = 0;
  double finest_resolution = 1e-305;
  std::vector<std::string> notes;

  std::optional<std::pair<double, double>> decays;  // Of a power law's eigenvalues and power.
  LevelRows rows;                                   // Of a listed spectrum, as they were given.

  double level_count = 0;  // 0 if the levels are not known one by one.
  std::function<std::vector<Level>(std::size_t count)> leading_levels;
  std::function<Tail(std::size_t levels)> tail_after;
};

}  // namespace replicurve
