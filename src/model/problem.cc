#include "replicurve/problem.h"

#include <cmath>

#include "support/refuse.h"

namespace replicurve {

void Check(const Problem& problem) {
  if (!std::isfinite(problem.samples) || problem.samples < 0) {
    Refuse("the number of samples must be finite and at least 0, not {}", problem.samples);
  }
  if (!(problem.ridge >= 0)) Refuse("the ridge must be at least 0, not {}", problem.ridge);
  if (!std::isfinite(problem.noise) || problem.noise < 0) {
    Refuse("the noise variance must be finite and at least 0, not {}", problem.noise);
  }
}

}  // namespace replicurve
