#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/spectral_nodes.h"
#include "replicurve/spectrum.h"

namespace replicurve {

// What each kind of source fills in.
struct Spectrum::Contents {
  SpectralNodes nodes;
  double rank = 0;
  double unlearnable = 0;
  double largest_eigenvalue = 0;
  double smallest_eigenvalue = 0;
  double finest_resolution = 1e-305;
  std::vector<std::string> notes;

  std::optional<std::pair<double, double>> decays;  // Of a power law's eigenvalues and power.

  double level_count = 0;
  std::function<std::vector<Level>(std::size_t count)> leading_levels;
  std::function<Tail(std::size_t levels)> tail_after;
};

}  // namespace replicurve
