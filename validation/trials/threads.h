#pragma once

#include <algorithm>

#include "base/memory.h"
#include "base/threads/parallel.h"
#include "replicurve/simulation.h"

namespace replicurve {

// As many as are allowed, have a trial to run, and fit in memory. Throws InputError if not one
// does.
inline int TrialThreads(double bytes_each, const SimulationOptions& options) {
  constexpr double kMemoryShare = 0.7;
  RequireMemory(bytes_each, "the simulation");
  return static_cast<int>(std::max(1.0, std::min({static_cast<double>(ThreadsFor(options.threads)),
                                                  static_cast<double>(options.trials),
                                                  kMemoryShare * MemoryLimit() / bytes_each})));
}

}  // namespace replicurve
