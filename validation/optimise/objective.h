#pragma once

#include <Eigen/Core>

#include "replicurve/loss.h"

namespace replicurve {

// sum_i loss(u_i) + sum_k [ridge_k w_k^2 / 2 + l1_k |w_k|],   u_i = sign_i w.x_i - offset_i.
//
// An intercept is a constant feature without penalties.
struct Objective {
  Eigen::Ref<const Eigen::MatrixXd> inputs;  // A column a point.
  Eigen::VectorXd signs;
  Eigen::VectorXd offsets;
  Loss loss;
  Eigen::VectorXd ridge;
  Eigen::VectorXd l1;  // Empty if there is none.

  [[nodiscard]] Eigen::VectorXd Change(const Eigen::VectorXd& step) const {
    return signs.cwiseProduct(inputs.transpose() * step);
  }
  [[nodiscard]] Eigen::VectorXd Arguments(const Eigen::VectorXd& weights) const {
    return Change(weights) - offsets;
  }

  [[nodiscard]] double Penalty(const Eigen::VectorXd& weights) const {
    return weights.dot(ridge.cwiseProduct(weights)) / 2 +
           (l1.size() > 0 ? l1.dot(weights.cwiseAbs()) : 0);
  }

  [[nodiscard]] double TotalLoss(const Eigen::VectorXd& arguments) const {
    double sum = 0;
    for (const double u : arguments) sum += loss(u).value;
    return sum;
  }
};

// Where training stands. A fit of a similar objective is a good start; new entries begin at zero.
struct Fit {
  Eigen::VectorXd weights;
  Eigen::VectorXd slopes;     // Of the loss at each point: the dual variables.
  Eigen::VectorXd l1_slopes;  // Likewise of the L1 penalty.
  double smoothing = 0;       // At which the multipliers began to settle.
  bool stiff = false;         // Treat even a loss without kinks as if it had them.
};

// Training has converged once a full step changes the outputs, and the weights in units of their
// features, by no more than this share; and no multiplier's constraint is off by more.
inline constexpr double kOptimality = 1e-8;

}  // namespace replicurve
