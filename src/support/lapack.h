#pragma once

#include <Eigen/Core>

// The factorisations that replicurve takes from LAPACK. Of a symmetric matrix they read the lower
// triangle.
namespace replicurve {

// Sets the number of threads inside BLAS for a scope. The setting is process-wide.
class BlasThreads {
 public:
  explicit BlasThreads(int threads);
  ~BlasThreads();
  BlasThreads(const BlasThreads&) = delete;
  BlasThreads& operator=(const BlasThreads&) = delete;

 private:
  int previous_;
};

// Replaces the lower triangle by L, with L L' the matrix. False unless it is positive definite.
[[nodiscard]] bool FactorCholesky(Eigen::MatrixXd& matrix);

// Estimates 1 / cond(A) from the Cholesky factor of A, and the norm of A or a bound on it.
[[nodiscard]] double ReciprocalCondition(const Eigen::MatrixXd& factor, double norm);

// A tall matrix as Q R, by Householder reflections.
class QrFactorisation {
 public:
  explicit QrFactorisation(Eigen::MatrixXd matrix);

  [[nodiscard]] auto r() const {
    return packed_.topRows(packed_.cols()).triangularView<Eigen::Upper>();
  }
  [[nodiscard]] Eigen::MatrixXd TimesQ(const Eigen::MatrixXd& coefficients) const;

 private:
  Eigen::MatrixXd packed_;
  Eigen::VectorXd reflector_scales_;
};

struct Decomposition {
  Eigen::VectorXd values;
  Eigen::MatrixXd vectors;  // In columns.
};

// Eigenvalues in increasing order, each to rounding relative to the largest.
[[nodiscard]] Decomposition SymmetricEigen(Eigen::MatrixXd matrix);
[[nodiscard]] Eigen::VectorXd SymmetricEigenvalues(Eigen::MatrixXd matrix);

// Singular values and right singular vectors of a tall matrix by Jacobi's method, which is slower
// but keeps the relative accuracy of every value however the rows and columns are scaled.
[[nodiscard]] Decomposition GradedSvd(Eigen::MatrixXd matrix);

}  // namespace replicurve
