#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "replicurve/problem.h"
#include "replicurve/simulation.h"
#include "replicurve/solution.h"

namespace replicurve {

// A column of results: where the theory has it, and where the simulation does.
struct ResultColumn {
  std::string_view name;
  double Solution::*theory;
  Estimate Measurement::*measured = nullptr;
};

struct ColumnChoices {
  bool comparable;  // Ridge regression also gets the columns of the other losses.
  bool gaussian;    // The simulation knows the students' deviations, and so their bias.
  bool exponent;
  bool own_features;  // The student has a weight for each of the teacher's.
};

// The columns that apply to a problem, in the table's order.
[[nodiscard]] std::vector<ResultColumn> ResultColumns(const Problem& problem,
                                                      const ColumnChoices& choices);

// Picks class k's recall from a solution or a measurement. It is unknown where they have none.
[[nodiscard]] inline auto RecallOfClass(std::size_t k) {
  return [k]<typename Value>(const Quantities<Value>& found) {
    return found.class_recall.empty() ? kUnknown<Value> : found.class_recall[k];
  };
}

// The names of the classes' recalls, for many classes with unequal shares; otherwise none.
[[nodiscard]] std::span<const std::string> RecallColumns(const Problem& problem);

// What a verdict must know of a column's measurements.
struct Scatter {
  double shift_scale;  // The finite-size shift is of the order of this / spare_samples.
  double least;        // What they cannot be below; NaN if they can have either sign.
  double quantum;      // The step between their possible values, if they count points.
};

// Whether its measurements have a variance, without which no standard error can judge their mean.
[[nodiscard]] bool HasVariance(std::string_view column, const Problem& problem);

[[nodiscard]] Scatter ScatterOf(const ResultColumn& column, const Problem& problem,
                                const Solution& solution);
[[nodiscard]] Scatter ScatterOfRecall(double recall, const Solution& solution);

}  // namespace replicurve
