#pragma once

#include "base/normal.h"

namespace replicurve {

// Moments of a standard normal Z that count zero outside an interval, whose ends may be infinite.
struct NormalSlice {
  NormalSlice(double low, double high)
      : share(low > 0 ? NormalCdf(-low) - NormalCdf(-high) : NormalCdf(high) - NormalCdf(low)),
        first(NormalDensity(low) - NormalDensity(high)),
        second(share + (std::isinf(low) ? 0 : low * NormalDensity(low)) -
               (std::isinf(high) ? 0 : high * NormalDensity(high))) {}

  // Of offset + slope Z.
  [[nodiscard]] double Mean(double offset, double slope) const {
    return offset * share + slope * first;
  }
  [[nodiscard]] double MeanSquare(double offset, double slope) const {
    return offset * (offset * share + 2 * slope * first) + slope * slope * second;
  }

  double share;   // E 1
  double first;   // E Z
  double second;  // E Z^2
};

}  // namespace replicurve
