#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

namespace replicurve {

// Solves (diag(diagonal) + X diag(curvatures) X') step = right_side for the same X many times, by
// whichever is cheapest of conjugate gradients and a Cholesky factorisation on either side.
class NewtonSystem {
 public:
  explicit NewtonSystem(const Eigen::Ref<const Eigen::MatrixXd>& inputs) : inputs_(inputs) {}

  // To about the relative `tolerance`. Directions of no curvature get a long, finite step.
  [[nodiscard]] Eigen::VectorXd Solve(const Eigen::VectorXd& curvatures,
                                      const Eigen::VectorXd& diagonal,
                                      const Eigen::VectorXd& right_side, double tolerance);

 private:
  [[nodiscard]] std::optional<Eigen::VectorXd> Iterate(const Eigen::VectorXd& right_side,
                                                       double tolerance, int most_steps) const;
  [[nodiscard]] Eigen::VectorXd Factorise(const Eigen::VectorXd& right_side, bool by_points) const;

  Eigen::Ref<const Eigen::MatrixXd> inputs_;
  bool iteration_failed_ = false;

  // Of the current system.
  std::vector<Eigen::Index> curved_;  // The points that matter.
  Eigen::VectorXd curvatures_;
  Eigen::VectorXd diagonal_;
  Eigen::VectorXd full_diagonal_;
};

}  // namespace replicurve
