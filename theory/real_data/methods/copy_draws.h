#pragma once

#include <Eigen/Core>
#include <utility>

#include "theory/real_data/held_out.h"

namespace replicurve {

// Averages over how many copies k of a point are drawn, each with the same chance. If v is the
// posterior variance there without them, training on them leaves the share ridge / (ridge + k v) of
// its residual.
struct CopyDraws {
  // With t = 1 / (v + ridge / k): the mu for which 1 / (v + mu) = E t, and var t / (E t)^2.
  [[nodiscard]] std::pair<double, double> RidgeAndScatter(double v) const;

  [[nodiscard]] Exposure ExposureAt(double v) const;

  Eigen::Index copies;
  double chance;
  double ridge;
};

}  // namespace replicurve
