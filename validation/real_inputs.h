#pragma once

#include <Eigen/Core>

#include "replicurve/kernel.h"
#include "validation/random_stream.h"

namespace replicurve {

// Points, a column each, and the teacher's outputs there.
struct Points {
  Eigen::MatrixXd inputs;
  Eigen::VectorXd outputs;
};

// Draws a target of this variance with the model's share in each degree, and points of its domain.
[[nodiscard]] Points DrawPoints(const KernelModel& model, double signal, Eigen::Index count,
                                RandomStream& random);

// k(a_i, b_j)
[[nodiscard]] Eigen::MatrixXd KernelMatrix(const KernelModel& model,
                                           const Eigen::Ref<const Eigen::MatrixXd>& a,
                                           const Eigen::Ref<const Eigen::MatrixXd>& b);

// The same of points with themselves, in half the time.
[[nodiscard]] Eigen::MatrixXd GramMatrix(const KernelModel& model,
                                         const Eigen::Ref<const Eigen::MatrixXd>& points);

}  // namespace replicurve
