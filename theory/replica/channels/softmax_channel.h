#pragma once

#include <Eigen/Core>

// The channel of K outputs under the loss ln sum exp f - f_y (Loureiro et al. 2021). A training
// point whose outputs would be omega without it ends up at
//
//   f = argmin loss(f) + (f - omega)' V^-1 (f - omega) / 2 = omega + V g,    g = -grad loss(f).
//
// Adding one number to all outputs changes nothing. So every vector and matrix here is in an
// orthonormal basis of the other K - 1 directions.
namespace replicurve {

class SoftmaxChannel {
 public:
  explicit SoftmaxChannel(Eigen::Index classes);

  // K x (K - 1): it turns a vector here into one output for each class.
  [[nodiscard]] const Eigen::MatrixXd& basis() const { return basis_; }

  // The means over some values of omega, for points of one class.
  struct Scores {
    double loss = 0;
    double error_rate = 0;  // By counting.
    double brier = 0;       // The squared distance of the probabilities from the one-hot label.
  };
  struct Response {
    Eigen::VectorXd force;         // g
    Eigen::MatrixXd squared;       // g g'
    Eigen::MatrixXd curvature;     // -dg / d omega = J (1 + V J)^-1, with J the loss's Hessian.
    double curvature_squared = 0;  // The sum of its entries' squares.
    Eigen::MatrixXd forces;        // g at each omega, for its moments with a label or a teacher.
    Eigen::MatrixXd proximal;      // f at each omega.
  };

  // `omegas` has a column for each node of a rule, whose weights are equal unless they are given.
  // A force is NaN if it is not found.
  [[nodiscard]] Response Respond(Eigen::Index label, const Eigen::MatrixXd& omegas,
                                 const Eigen::MatrixXd& v,
                                 const Eigen::VectorXd& weights = {}) const;

  // The same where the loss is the constraint that the label's output leads all others by 1. That
  // has no curvature to give.
  [[nodiscard]] Response RespondAtMargin(Eigen::Index label, const Eigen::MatrixXd& omegas,
                                         const Eigen::MatrixXd& v,
                                         const Eigen::VectorXd& weights) const;

  // Of omega for a new point, or of f for a training point.
  [[nodiscard]] Scores Score(Eigen::Index label, const Eigen::MatrixXd& outputs,
                             const Eigen::VectorXd& weights = {}) const;

 private:
  Eigen::MatrixXd basis_;
};

}  // namespace replicurve
