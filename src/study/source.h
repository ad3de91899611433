#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replicurve/spectrum.h"
#include "study/grid.h"
#include "study/options.h"

namespace replicurve {

// The features and teacher that a request names: a spectrum for each point of its sweeps.
class Source {
 public:
  explicit Source(const Options& options);  // Reads any files.

  [[nodiscard]] const std::vector<NamedSweep>& sweeps() const { return sweeps_; }
  [[nodiscard]] std::vector<std::string> notes() const;

  // At a point of any grid that includes those sweeps.
  [[nodiscard]] Spectrum At(const Grid& grid, std::size_t point) const;

 private:
  std::vector<NamedSweep> sweeps_;
  std::optional<Spectrum> from_files_;
};

}  // namespace replicurve
