#pragma once

#include "theory/dynamics/contours.h"
#include "theory/dynamics/sgd_equations.h"

// From the generating functions of SGD to its errors after some steps.
namespace replicurve {

// The iterates that the student averages.
struct Window {
  [[nodiscard]] double last() const { return first + (length - 1); }

  double first = 0;
  double length = 1;
};

// The singularities of the mean student's generating function, and of those of its mean square.
struct SgdPoles {
  Poles mean;
  Poles square;
};

// The errors that ModeErrors holds: all of them in one pass, and in many the part that the choice
// of batches causes.
[[nodiscard]] RoundedErrors StochasticErrors(const SgdEquations& equations, const Window& window,
                                             const SgdPoles& poles);

// The other part in many passes: the errors of the mean student, which descends on the full batch.
[[nodiscard]] RoundedErrors FullBatchErrors(const SgdEquations& equations, const Window& window,
                                            const Poles& poles);

inline constexpr RoundedErrors kNoErrors = {{kNan, kInfinity}, {kNan, kInfinity}};

}  // namespace replicurve
