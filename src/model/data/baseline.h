#pragma once

#include <string>
#include <string_view>

#include "replicurve/data_set.h"

namespace replicurve {

// The rows of each class, in the order of DataSet::classes.
[[nodiscard]] Eigen::ArrayXd ClassCounts(const DataSet& data);

// One-hot columns may have no names of their own, and then go by their position from 1.
[[nodiscard]] std::string ClassName(const DataSet& data, Eigen::Index position);

// The error of always guessing the commonest class, or the labels' mean.
struct Baseline {
  // With `rate`, classes get their error rate. Otherwise the error is the mean square.
  explicit Baseline(const DataSet& data, bool rate = true);

  std::string_view column = "baseline_mse";  // In a table.
  double error;
  std::string guess = "the mean";
};

}  // namespace replicurve
