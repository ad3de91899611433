#pragma once

#include <Eigen/Core>
#include <span>

#include "base/threads/in_order.h"
#include "replicurve/problem.h"
#include "validation/data/sample.h"

namespace replicurve {

// The weights of these ridge regressions, a column each, by a singular value decomposition for each
// size. That solves gradient flow exactly, and gives the minimum-norm fit whatever the rank. A
// column is NaN if its ridge is negative enough to leave the objective without a minimum.
[[nodiscard]] Eigen::MatrixXd FilterSpectrally(const Eigen::MatrixXd& inputs, const Sample& sample,
                                               std::span<const Problem> problems,
                                               const StopPoint& stop_point);

}  // namespace replicurve
