#pragma once

#include <cmath>

namespace replicurve {

// The penalty l1 |w| on each weight, beside the ridge. It takes the spectrum's modes to be the
// features themselves.
struct Penalty {
  double l1 = 0;

  // Whether there is none, so that the student does not depend on the basis of the features.
  [[nodiscard]] bool none() const { return l1 == 0; }

  // The proximal map, argmin over w of l1 |w| + stiffness w^2 / 2 - field w. A ridge adds to the
  // stiffness.
  [[nodiscard]] double Prox(double field, double stiffness) const {
    const double surplus = std::abs(field) - l1;
    return surplus > 0 ? std::copysign(surplus, field) / stiffness : 0;
  }
};

}  // namespace replicurve
