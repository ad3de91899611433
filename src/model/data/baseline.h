#pragma once

#include <string>
#include <string_view>

#include "replicurve/data_set.h"

namespace replicurve {

// The rows of each class, in the order of DataSet::classes.
[[nodiscard]] Eigen::ArrayXd ClassCounts(const DataSet& data);

// One-hot columns may have no names, and then go by their position from 1.
[[nodiscard]] std::string ClassName(const DataSet& data, Eigen::Index position);

// The error of always guessing the commonest class, or for regression the labels' mean.
struct Baseline {
  explicit Baseline(const DataSet& data);

  std::string_view column;  // In a table.
  double error;
  Eigen::Index commonest = 0;  // A position in DataSet::classes.
};

}  // namespace replicurve
