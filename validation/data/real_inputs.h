#pragma once

#include <Eigen/Core>

#include "replicurve/kernel.h"
#include "validation/data/random_stream.h"

namespace replicurve {

// Points, a column each, and the teacher's outputs there.
struct Points {
  Eigen::MatrixXd inputs;
  Eigen::VectorXd outputs;
};

// Draws a target of this variance with the model's share in each degree, and points of its domain.
[[nodiscard]] Points DrawPoints(const KernelModel& model, double signal, Eigen::Index count,
                                RandomStream& random);

}  // namespace replicurve
