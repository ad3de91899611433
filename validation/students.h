#pragma once

#include <Eigen/Core>

namespace replicurve {

// The students of one trial, a column or an entry for each problem.
struct Students {
  Students(Eigen::Index dimension, Eigen::Index count)
      : deviations(dimension, count), train_mse(count), free_energy(count) {}

  // Student minus teacher in whitened coordinates: the squared norm is the learnable test error.
  Eigen::MatrixXd deviations;
  Eigen::VectorXd train_mse;
  Eigen::VectorXd free_energy;
};

}  // namespace replicurve
