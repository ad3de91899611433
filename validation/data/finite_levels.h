#pragma once

#include <cstddef>
#include <vector>

#include "replicurve/spectrum.h"

namespace replicurve {

// How many modes of an infinite spectrum a simulation of this many samples draws one by one.
[[nodiscard]] inline double ListedLevels(double samples) { return 4 * samples + 256; }

// The levels to simulate: all those of a finite spectrum. An infinite one gives the levels of
// its `listed` leading modes, and two that stand for the tail. They keep the tail's trace and power
// and both of its mean eigenvalues, so they act like it up to second order in eigenvalue /
// resolution.
[[nodiscard]] std::vector<Level> FiniteLevels(const Spectrum& spectrum, std::size_t listed);

}  // namespace replicurve
