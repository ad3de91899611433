#pragma once

#include <complex>
#include <vector>

#include "replicurve/spectrum.h"

namespace replicurve {

// The spectral measure, through the sums of Spectrum at t > 0. They leave out the unlearnable
// power.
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

  // Averaged over its random features, a student is ridge regression on the first layer's inputs
  // at a coarser resolution. These are the inputs' sums there, with the unlearnable power; t >= 0.
  [[nodiscard]] virtual std::optional<SpectralSums> InputSums(double /*t*/) const { return {}; }
};

}  // namespace replicurve
