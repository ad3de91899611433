#pragma once

#include <vector>

#include "replicurve/loss.h"
#include "theory/labels/label_model.h"

namespace replicurve {

// Points whose argument u is measured from a common origin. The loss and the density are functions
// of u - origin.
struct Population {
  Loss loss;
  FieldDensity density;
  double zero;    // Where u = 0, and a class changes.
  double target;  // Where the fit is perfect.
};

// With a kinked loss and unbalanced classes, a weak student's intercept puts the whole majority on
// the kink, ever more narrowly. The intercept is then measured from this value, and each class
// from where that puts it, so that no digit is lost. Otherwise the anchor is 0.
[[nodiscard]] double InterceptAnchor(const Problem& problem);

// The intercept in `overlaps` is measured from the anchor.
[[nodiscard]] std::vector<Population> PopulationsOf(const Problem& problem, double signal,
                                                    const Overlaps& overlaps, double anchor);

}  // namespace replicurve
