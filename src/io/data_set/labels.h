#pragma once

#include <Eigen/Core>
#include <optional>
#include <span>
#include <string>

#include "io/data_set/frame.h"
#include "replicurve/data_set.h"

namespace replicurve {

struct Labels {
  Eigen::MatrixXd values;  // As DataSet has them.
  LabelKind task;
  std::string description;
  std::vector<std::string> classes;
};

// From rows without missing labels. Throws InputError if no task is given and it could be either,
// or if the labels do not suit the task.
[[nodiscard]] Labels ReadLabels(const Frame& frame, std::span<const std::size_t> columns,
                                std::span<const std::size_t> rows, std::optional<LabelKind> task,
                                const std::vector<std::string>& classes);

}  // namespace replicurve
