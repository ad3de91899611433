#pragma once

#include <Eigen/Core>
#include <vector>

#include "model/network.h"
#include "validation/data/random_stream.h"

namespace replicurve {

// The directions in which training may move: parameter i changes by factors(i) times the coordinate
// that it is tied to. Without factors, each parameter is its own coordinate.
struct Subspace {
  Eigen::VectorXd factors;
  std::vector<Eigen::Index> ties;  // If empty, each parameter has a coordinate to itself.
  Eigen::Index dimension = 0;      // With ties.
};

// Ties the parameters to no more coordinates than there are of them, evenly and with random signs.
// The directions are orthonormal, in the units of the given factors.
[[nodiscard]] Subspace RandomSubspace(const NetworkShape& shape, const Subspace& whole,
                                      Eigen::Index dimension, RandomStream& random);

// 0 for the given share of each layer's weights that are least in size, and otherwise 1.
[[nodiscard]] Eigen::VectorXd PruningMask(const NetworkShape& shape,
                                          const Eigen::VectorXd& parameters, double share);

}  // namespace replicurve
