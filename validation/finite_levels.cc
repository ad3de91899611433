#include "validation/finite_levels.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace replicurve {

std::vector<Level> FiniteLevels(const Spectrum& spectrum, std::size_t listed) {
  if (std::isfinite(spectrum.level_count())) {
    return spectrum.Levels(std::numeric_limits<std::size_t>::max());
  }
  std::vector<Level> levels = spectrum.Levels(listed);
  const Tail tail = spectrum.TailAfter(listed);
  const double trace = tail.trace - tail.eigenvalue_by_power;
  const double modes = std::max(std::round(trace / tail.eigenvalue_by_trace), 1.0);
  levels.push_back({tail.eigenvalue_by_power, tail.power, 1});
  levels.push_back({trace / modes, 0, modes});
  return levels;
}

}  // namespace replicurve
