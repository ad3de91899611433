#pragma once

#include <string>
#include <vector>

#include "plots/chart.h"

namespace replicurve {

struct Legend {
  std::vector<std::string> titles;  // For each series; empty if it has no entry.
  bool explains_marks = false;      // Two more entries: lines are theory, points simulation.
  std::string place;                // In gnuplot's words.
};

// Puts the legend in a corner that the data leave free, or else beside the plot.
[[nodiscard]] Legend LegendOf(const CurveChart& chart);

}  // namespace replicurve
