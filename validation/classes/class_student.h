#pragma once

#include <Eigen/Core>
#include <optional>

#include "base/threads/in_order.h"
#include "replicurve/problem.h"

namespace replicurve {

// Its outputs are scale * weights' x + intercepts. The scale is 1 except at the ridge's limits: it
// falls to 0 as that grows, and is infinite along the widest margin.
struct ClassStudent {
  Eigen::MatrixXd weights;  // A column a class.
  Eigen::RowVectorXd intercepts;
  double scale = 1;
};

// `inputs` has a column for each point, and `one_hot` a row. Empty if training does not converge.
[[nodiscard]] std::optional<ClassStudent> TrainOnClasses(const Problem& problem,
                                                         Eigen::MatrixXd inputs,
                                                         const Eigen::MatrixXd& one_hot,
                                                         const StopPoint& stop_point);

// An upper bound on what that allocates.
[[nodiscard]] double ClassTrainingBytes(const Problem& problem, double dimension);

}  // namespace replicurve
