#include "theory/numerics/scan.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"

namespace replicurve {

double FirstRoot(const ScalarFunction& miss, double start, double stop, double step) {
  const auto root = [&](double from, double to) {
    return FindRoot(miss, std::min(from, to), std::max(from, to), kLogTolerance);
  };
  double before = -kInfinity;
  double here = miss(start);
  for (double x = start; (stop - x) / step > 1 && !std::isnan(here); x += step) {
    const double next = miss(x + step);
    if (here < before && here < next && 2 * here < std::max(before, next)) {
      const double bottom = FindMinimum(miss, x - std::abs(step), x, x + std::abs(step));
      if (miss(bottom) <= 0) return root(x - step, bottom);
    }
    if (next <= 0) return root(x, x + step);
    before = here;
    here = next;
  }
  return kNan;
}

}  // namespace replicurve
