#include "model/data/ranking.h"

#include <algorithm>

namespace replicurve {

double AreaUnderRoc(std::vector<Score> scores) {
  std::ranges::sort(scores, {}, &Score::value);
  double negatives = 0;
  double positives = 0;
  double area = 0;
  for (auto tied = scores.begin(); tied != scores.end();) {
    const double negatives_below = negatives;
    const double positives_below = positives;
    for (const double value = tied->value; tied != scores.end() && !(tied->value > value); ++tied)
      ++(tied->positive ? positives : negatives);
    area += (positives - positives_below) * (negatives_below + negatives) / 2;
  }
  return area / (positives * negatives);
}

}  // namespace replicurve
