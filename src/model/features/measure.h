#pragma once

#include <complex>
#include <vector>

#include "replicurve/spectrum.h"

namespace replicurve {

// The sums of a spectrum at t > 0, however they are found. They leave out the unlearnable power.
class Measure {
 public:
  virtual ~Measure() = default;

  [[nodiscard]] virtual SpectralSums Sums(double t) const = 0;
  [[nodiscard]] virtual ComplexSums Sums(std::complex<double> t) const = 0;
  [[nodiscard]] virtual SplitDimension Dimension(double t) const = 0;
  [[nodiscard]] virtual double LogDeterminant(double t) const = 0;

  // Levels with the same sums at every resolution of at least this size, if there are any. Their
  // weights may be negative.
  [[nodiscard]] virtual std::vector<Level> Nodes(double /*t*/) const { return {}; }

  // For random features, and t >= 0: the sums of the first inputs, unlearnable power included, at
  // the resolution that the mean over the features' weights has.
  [[nodiscard]] virtual std::optional<SpectralSums> InputSums(double /*t*/) const { return {}; }
};

}  // namespace replicurve
