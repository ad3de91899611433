#pragma once

#include <vector>

namespace replicurve {

struct Score {
  double value;
  bool positive;
};

// The chance that a positive scores above a negative, with ties as half. NaN without both.
[[nodiscard]] double AreaUnderRoc(std::vector<Score> scores);

}  // namespace replicurve
