#pragma once

#include "replicurve/spectrum.h"
#include "replicurve/status.h"

namespace replicurve {

struct Resolution {
  Status status = Status::kNotRun;
  double t = 0;
};

// The root of
//
//   samples = df1(t) + ridge / t.
//
// The right side falls as t grows, so there is at most one. With no ridge and at least as many
// samples as the rank there is none, and t = 0; with no samples or an infinite ridge t is infinite.
// For a ridge below 0, see negative_ridge.h.
[[nodiscard]] Resolution SolveResolution(const Spectrum& spectrum, double samples, double ridge,
                                         double hint = 0);

// The root t of z = t (1 - df1(t) / samples) in the upper half-plane, for z there, and the sums at
// it. `hint` is the root for a nearby z, or 0. NaN if the search fails.
struct ComplexResolution {
  std::complex<double> t;
  ComplexSums sums;
};
[[nodiscard]] ComplexResolution SolveComplexResolution(const Spectrum& spectrum, double samples,
                                                       std::complex<double> z,
                                                       std::complex<double> hint = 0);

// samples - df1, without cancellation.
[[nodiscard]] inline double SamplesBeyond(const SplitDimension& dimension, double samples) {
  return (samples - dimension.whole) + (dimension.lost - dimension.gained);
}

}  // namespace replicurve
