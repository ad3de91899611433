#pragma once

#include <string>
#include <vector>

#include "replicurve/figure.h"

namespace replicurve {

struct Axis {
  std::string label;
  bool log = false;
  double low = 0;
  double high = 1;

  [[nodiscard]] bool CanShow(double value) const;
};

// For a swept parameter: logarithmic if its values are spaced that way.
[[nodiscard]] Axis ParameterAxis(std::string label, std::vector<double> values,
                                 FigureOptions::Scale scale);

// For a result: logarithmic if it is positive, and its largest value is `log_ratio` times its
// least.
[[nodiscard]] Axis ResultAxis(std::string label, std::vector<double> values,
                              FigureOptions::Scale scale, double log_ratio);

// Extends an axis by a share of its length at each end, but not past zero.
void AddMargin(Axis& axis, double share);

}  // namespace replicurve
