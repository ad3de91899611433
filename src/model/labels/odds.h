#pragma once

#include <cmath>

namespace replicurve {

// The field h under which a class y = +1 or -1 has a probability in proportion to exp(y h), given
// the probability of +1.
[[nodiscard]] inline double HalfLogOdds(double probability) {
  return std::log(probability / (1 - probability)) / 2;
}

}  // namespace replicurve
