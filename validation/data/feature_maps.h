#pragma once

#include <Eigen/Core>
#include <functional>
#include <vector>

#include "base/threads/in_order.h"
#include "model/kernels/activation.h"
#include "replicurve/kernel.h"
#include "validation/data/random_stream.h"

// Explicit features of some points, a column each. The first `known` points are for training.
namespace replicurve {

struct Features {
  Eigen::MatrixXd values;
  Eigen::VectorXd outside;  // The squared length that each point has in further, unlisted features.
};

// The kernel between these known points, a row each, and the points that are not known.
using KernelWithOthers = std::function<Eigen::MatrixXd(const std::vector<Eigen::Index>&)>;

// Coordinates in the span of the known points' images, to the numerical rank of their Gram matrix.
[[nodiscard]] Eigen::MatrixXd CoordinatesInSpan(Eigen::MatrixXd gram,
                                                const KernelWithOthers& with_others,
                                                const StopPoint& stop_point);

[[nodiscard]] Features KernelFeatures(const KernelModel& model, const Eigen::MatrixXd& points,
                                      Eigen::Index known, const StopPoint& stop_point);

// Turns the fields w.x of one layer into its features. The Gaussian twin keeps the activation's
// linear part, and replaces the rest by noise of the same variance.
void Activate(const RandomFeatures& architecture, const ActivationMoments& moments, bool twin,
              Eigen::MatrixXd& fields, RandomStream& random);

// One draw of random features, whose inputs have this mean squared length.
[[nodiscard]] Eigen::MatrixXd DrawFeatures(const RandomFeatures& architecture,
                                           const Features& inputs, double trace, bool twin,
                                           RandomStream& random);

// Their limit at infinite width, in coordinates that give a student the same outputs.
[[nodiscard]] Eigen::MatrixXd InfiniteFeatures(const RandomFeatures& architecture,
                                               const Features& inputs, Eigen::Index known,
                                               double trace, bool twin,
                                               const StopPoint& stop_point);

}  // namespace replicurve
