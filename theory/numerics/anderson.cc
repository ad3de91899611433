#include "theory/numerics/anderson.h"

#include <algorithm>

#include "linalg/dense.h"
#include "linalg/lapack.h"

namespace replicurve {

Eigen::VectorXd Anderson::Next(const Eigen::VectorXd& x, const Eigen::VectorXd& residual,
                               const Eigen::VectorXd& weights, double damping) {
  x_changes_.resize(x.size(), depth_);
  residual_changes_.resize(x.size(), depth_);
  if (steps_ >= 0) {
    x_changes_.col(steps_ % depth_) = x - last_x_;
    residual_changes_.col(steps_ % depth_) = residual - last_residual_;
  }
  last_x_ = x;
  last_residual_ = residual;
  Eigen::VectorXd next = x + damping * residual;
  const Eigen::Index known = std::min(++steps_, depth_);
  if (known == 0) return next;

  constexpr double kRegularisation = 1e-6;  // Successive changes are nearly parallel.
  const Eigen::MatrixXd weighted = weights.asDiagonal() * residual_changes_.leftCols(known);
  Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(known, known);
  AddInnerProducts(normal, weighted);
  normal.diagonal() *= 1 + kRegularisation;
  if (!FactorCholesky(normal)) return next;
  Eigen::VectorXd shares(known);
  SetInnerProducts(shares, weighted, weights.cwiseProduct(residual));
  SolveCholesky(normal, shares);
  for (Eigen::Index k = 0; k < known; ++k)
    next -= shares(k) * (x_changes_.col(k) + damping * residual_changes_.col(k));
  return next;
}

}  // namespace replicurve
