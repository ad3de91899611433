#pragma once

#include <cstddef>
#include <vector>

#include "app/commands/curves/source.h"
#include "app/parameters/grid.h"
#include "replicurve/coverage.h"

namespace replicurve {

// What `predict` and `validate` are asked.
struct Plan {
  enum class Size { kGiven, kTarget, kBudget };  // The last searches for the width.

  Plan(const Options& options, const Source& source);

  [[nodiscard]] bool HasExponentIn(const Parameter& parameter) const {
    return exponent != nullptr && *exponent == parameter;
  }

  Problem fixed;                    // What does not sweep.
  Sweeps sweeps;                    // The source's first, the size's last.
  std::vector<std::size_t> levels;  // Of --by-mode, from 0.
  bool simulated;
  bool whole_samples = simulated;
  bool names_model;  // The loss or the teacher was given, as when comparing several.
  int threads;
  Size size = Size::kGiven;
  Circumstances circumstances;
  const Parameter* exponent = nullptr;  // Along which --exponent asks for the slope.
};

}  // namespace replicurve
