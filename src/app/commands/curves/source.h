#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/parameters/architecture_options.h"
#include "replicurve/shift.h"
#include "replicurve/spectrum.h"

namespace replicurve {

// The features and teacher that a request names: a spectrum for each point of its sweeps.
class Source {
 public:
  explicit Source(const Options& options);  // Reads any files.

  [[nodiscard]] const Sweeps& sweeps() const { return sweeps_; }
  [[nodiscard]] const Architecture& architecture() const { return architecture_; }
  [[nodiscard]] const std::shared_ptr<const CovariateShift>& shift() const { return shift_; }
  [[nodiscard]] std::vector<std::string> notes() const;

  // At a point of any grid that includes those sweeps: before any random features, and after them.
  [[nodiscard]] Spectrum InputsAt(const Grid& grid, std::size_t point) const;
  [[nodiscard]] Spectrum At(const Grid& grid, std::size_t point) const;

  // A power law with so many modes. Under a budget, --width-ratio ties them to the width.
  [[nodiscard]] static Spectrum InputsWithModes(const Grid& grid, std::size_t point, double modes);

 private:
  void ReadCovariance(const Options& options);
  [[nodiscard]] Spectrum Unscaled(const Grid& grid, std::size_t point) const;

  const Parameter* kind_;  // The option that names the source.
  Architecture architecture_;
  bool modes_follow_width_;
  Sweeps sweeps_;
  std::optional<Spectrum> unscaled_;  // If no sweep changes it.
  std::shared_ptr<const CovariateShift> shift_;
};

}  // namespace replicurve
