#pragma once

#include <Eigen/Core>

namespace replicurve {

// Anderson's acceleration of the iteration x <- F(x) (Walker and Ni 2011). Of the last few iterates
// it takes the combination whose residual F(x) - x is least, and a damped step from there.
class Anderson {
 public:
  explicit Anderson(Eigen::Index depth) : depth_(depth) {}

  // The next iterate. The weights multiply the residual's entries in its norm.
  [[nodiscard]] Eigen::VectorXd Next(const Eigen::VectorXd& x, const Eigen::VectorXd& residual,
                                     const Eigen::VectorXd& weights, double damping);

  void Forget() { steps_ = -1; }  // The next step is a plain one.

 private:
  Eigen::Index depth_;
  Eigen::Index steps_ = -1;
  Eigen::VectorXd last_x_;
  Eigen::VectorXd last_residual_;
  Eigen::MatrixXd x_changes_;  // A column a step, in a ring.
  Eigen::MatrixXd residual_changes_;
};

}  // namespace replicurve
