#pragma once

#include <Eigen/Core>

#include "base/threads/in_order.h"
#include "replicurve/kernel.h"
#include "validation/data/random_stream.h"

// Explicit features of some points, a column each. The first `known` points are for training.
namespace replicurve {

struct Features {
  Eigen::MatrixXd values;
  Eigen::VectorXd outside;  // The squared length that each point has in further, unlisted features.
};

// Coordinates in the span of the known points' images, to the kernel's numerical rank.
[[nodiscard]] Features KernelFeatures(const KernelModel& model, const Eigen::MatrixXd& points,
                                      Eigen::Index known, const StopPoint& stop_point);

// One draw of random features, whose inputs have this mean squared length. The Gaussian twin keeps
// each activation's linear part, and replaces the rest by noise of the same variance.
[[nodiscard]] Eigen::MatrixXd DrawFeatures(const RandomFeatures& architecture,
                                           const Features& inputs, double trace, bool twin,
                                           RandomStream& random);

}  // namespace replicurve
