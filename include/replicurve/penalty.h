#pragma once

#include <memory>

#include "replicurve/formula.h"
#include "replicurve/loss.h"

namespace replicurve {

// The penalty l1 |w| on each weight, beside the ridge; or l1 times any other convex shape. It takes
// the spectrum's modes to be the features themselves.
struct Penalty {
  double l1 = 0;
  std::shared_ptr<const Loss> shape;  // Null for |w|.

  // A formula in w. Throws InputError unless it is convex and bounded below.
  static Penalty FromFormula(const Formula& formula);

  [[nodiscard]] Penalty With(std::string_view name, double value) const;

  // Whether there is none, so that the student does not depend on the basis of the features.
  [[nodiscard]] bool none() const { return l1 == 0; }
};

}  // namespace replicurve
