#pragma once

#include <vector>

#include "app/commands/curves/prediction.h"
#include "app/report/verdict.h"
#include "replicurve/table.h"

namespace replicurve {

// What a simulation measured at each point of a prediction.
struct Measured {
  std::size_t trials = 0;
  std::vector<Measurement> points;
};

struct CurveTable {
  Table table;
  std::vector<Comparison> comparisons;  // Those that bear on the verdict.
};

// A row a point, or with --by-mode a row for each point and level.
[[nodiscard]] CurveTable Tabulate(Prediction prediction, const Measured* measured = nullptr);

}  // namespace replicurve
