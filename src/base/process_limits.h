#pragma once

#include <filesystem>

#include "base/numbers.h"

// The limits that the system sets on this process.
namespace replicurve {

// Containers and batch schedulers set these on the process's control group, or on a group above it.
struct GroupLimits {
  double bytes = kInfinity;
  double cores = kInfinity;  // The quota of processor time, which may be a fraction.
};

// Reads versions 1 and 2 of the kernel's interface, from the `proc` and the mounts under `root`.
[[nodiscard]] GroupLimits ReadGroupLimits(const std::filesystem::path& root);

// Those of this process, read once.
[[nodiscard]] const GroupLimits& OwnGroupLimits();

// The lesser of `ulimit -v` and `ulimit -d` in bytes, read once; infinite if neither is set.
[[nodiscard]] double AddressSpaceLimit();

}  // namespace replicurve
