#pragma once

#include <Eigen/Core>

namespace replicurve {

// A list of the samples' weights is empty if all are 1.
[[nodiscard]] inline double WeightAt(const Eigen::VectorXd& weights, Eigen::Index sample) {
  return weights.size() == 0 ? 1 : weights(sample);
}

}  // namespace replicurve
