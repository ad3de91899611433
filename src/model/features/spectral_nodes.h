#pragma once

#include <span>
#include <vector>

#include "base/lanes.h"
#include "model/features/compressor.h"
#include "model/features/measure.h"

namespace replicurve {

// Evaluates the sums over the positive eigenvalues of a compressed spectrum.
class SpectralNodes final : public Measure {
 public:
  // A band this far below t has h = eta / t and g = 1 to rounding, so it enters through its
  // totals. That keeps the cost of an infinite spectrum near that of a finite one.
  static constexpr double kFarBelow = 0x1p-60;

  struct Group {
    Lanes eigenvalue;
    Lanes multiplicity;
    Lanes power;
  };

  SpectralNodes(std::span<const Band> bands, double rank);

  [[nodiscard]] double trace() const { return edges_.front().trace_below; }
  [[nodiscard]] double power() const { return edges_.front().power_below; }
  [[nodiscard]] SpectralSums Sums(double t) const override;
  [[nodiscard]] ComplexSums Sums(std::complex<double> t) const override;
  [[nodiscard]] SplitDimension Dimension(double t) const override;
  [[nodiscard]] double LogDeterminant(double t) const override;
  [[nodiscard]] std::vector<Level> Nodes(double t) const override;

 private:
  // The upper edge of a band; the last is the lower edge of the spectrum.
  struct Edge {
    double centre = 0;  // Of the band below.
    std::size_t group = 0;
    double modes_above = 0;
    double trace_below = 0;
    double power_below = 0;
    double power_eigenvalue_below = 0;  // sum p eta, in units of the first band's centre.
  };

  [[nodiscard]] const Edge& EdgeAt(double eigenvalue) const;
  [[nodiscard]] const Edge& EdgeFarBelow(double t) const;

  std::vector<Group> groups_;
  std::vector<Edge> edges_;
};

}  // namespace replicurve
