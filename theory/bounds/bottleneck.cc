// The Gaussian information bottleneck, after Chechik, Globerson, Tishby and Weiss. Let lambda be
// the eigenvalues of Cov(X | Y) Cov(X)^-1. Over those with beta (1 - lambda) > 1,
//
//   I(X; T) = sum ln((beta - 1) (1 - lambda) / lambda) / 2,
//   I(T; Y) = sum ln((beta - 1) / (beta lambda)) / 2.

#include <cmath>

#include "base/refuse.h"
#include "linalg/dense.h"
#include "linalg/lapack.h"
#include "replicurve/bounds.h"

namespace replicurve {

InformationBottleneck::InformationBottleneck(const Eigen::MatrixXd& covariance,
                                             const Eigen::MatrixXd& conditional) {
  constexpr double kSinglePrecision = 1e-6;
  for (const Eigen::MatrixXd* matrix : {&covariance, &conditional}) {
    if (matrix->rows() != covariance.rows() || matrix->cols() != covariance.rows() ||
        !matrix->isApprox(matrix->transpose(), kSinglePrecision))
      Refuse("the two covariances must be finite, symmetric and of one size");
  }
  Eigen::MatrixXd factor = covariance;
  if (!FactorCholesky(factor)) Refuse("the covariance must be positive definite");
  Eigen::MatrixXd whitened = conditional;
  SolveLower(factor, whitened);
  SolveUpperFromRight(factor, whitened);
  unexplained_ = SymmetricEigenvalues(whitened);
  if (!(unexplained_.minCoeff() > 0) || unexplained_.maxCoeff() > 1 + kSinglePrecision) {
    Refuse(
        "the conditional covariance must be positive definite, and no larger than the other; their "
        "ratio runs from {:.3g} to {:.3g}",
        unexplained_.minCoeff(), unexplained_.maxCoeff());
  }
}

InformationBottleneck::Point InformationBottleneck::At(double beta) const {
  Point point;
  for (const double lambda : unexplained_) {
    if (!(beta * (1 - lambda) > 1)) continue;
    point.compression += std::log((beta - 1) * (1 - lambda) / lambda) / 2;
    point.relevance += std::log((beta - 1) / (beta * lambda)) / 2;
    ++point.components;
  }
  return point;
}

}  // namespace replicurve
