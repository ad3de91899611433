#pragma once

#include "base/gsl.h"
#include "replicurve/solution.h"

// The best value of a parameter, and the least size, for a theory that is known only through its
// error at a point. An error of NaN means that the point has no solution, and fails the search.
namespace replicurve {

struct SearchRange {
  double low;  // The scan covers at least this interval.
  double high;
  bool includes_infinity = false;

  // Whether the error at 0 is the limit from above. If so, the scan goes below `low` while the
  // error falls short of that limit. If not, `low` stands for the limit.
  bool continuous_at_zero = true;
};

// The x from 0 to infinity with the least error. It scans ln x, and refines each minimum.
[[nodiscard]] double SearchBest(const ScalarFunction& error_at, const SearchRange& range);

// The same for a parameter of unknown meaning, from 1e-4 to 1e4 in size. It starts from 1, goes as
// far as the error keeps falling, and tries negative values if that is to 0. A value is out of
// bounds if `error_at` throws InputError; if all are, so does this.
[[nodiscard]] double SearchAnywhere(const ScalarFunction& error_at);

// The minimiser of a convex function, from its derivative.
[[nodiscard]] double MinimiseConvex(const ScalarFunction& derivative);

// From one sample to `largest`, by factors of exp(log_step).
[[nodiscard]] SampleSize SearchSize(const ScalarFunction& error_at_size, double target,
                                    double largest, double log_step);

}  // namespace replicurve
