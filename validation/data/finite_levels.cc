#include "validation/data/finite_levels.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace replicurve {

std::vector<Level> FiniteLevels(const Spectrum& spectrum, std::size_t listed) {
  if (std::isfinite(spectrum.level_count())) {
    return spectrum.Levels(std::numeric_limits<std::size_t>::max());
  }
  std::vector<Level> levels = spectrum.Levels(listed);
  double listed_modes = 0;
  std::erase_if(levels, [&](const Level& level) {  // A kernel's few levels hold many modes.
    const bool enough = listed_modes >= static_cast<double>(listed);
    listed_modes += level.eigenvalue > 0 ? level.multiplicity : 0;
    return enough;
  });
  const Tail tail = spectrum.TailAfter(levels.size());
  const double trace = tail.trace - tail.eigenvalue_by_power;
  const double modes = std::max(std::round(trace / tail.eigenvalue_by_trace), 1.0);
  levels.push_back({tail.eigenvalue_by_power, tail.power, 1});
  levels.push_back({trace / modes, 0, modes});
  return levels;
}

}  // namespace replicurve
