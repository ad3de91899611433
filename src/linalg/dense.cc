#include "linalg/dense.h"

#include <cblas.h>

namespace replicurve {
namespace {

void Symmetric(MatrixOut& sum, const MatrixIn& a, CBLAS_TRANSPOSE side, double weight) {
  if (a.size() == 0) return;
  cblas_dsyrk(CblasColMajor, CblasLower, side, sum.rows(), side == CblasTrans ? a.rows() : a.cols(),
              weight, a.data(), a.outerStride(), 1, sum.data(), sum.outerStride());
}

void Triangular(const MatrixIn& lower, MatrixOut& b, CBLAS_SIDE side, CBLAS_TRANSPOSE transpose) {
  if (b.size() == 0) return;
  if (b.cols() == 1 && side == CblasLeft) {
    cblas_dtrsv(CblasColMajor, CblasLower, transpose, CblasNonUnit, b.rows(), lower.data(),
                lower.outerStride(), b.data(), 1);
  } else {
    cblas_dtrsm(CblasColMajor, side, CblasLower, transpose, CblasNonUnit, b.rows(), b.cols(), 1,
                lower.data(), lower.outerStride(), b.data(), b.outerStride());
  }
}

}  // namespace

void AddOuterProducts(MatrixOut sum, const MatrixIn& a, double weight) {
  Symmetric(sum, a, CblasNoTrans, weight);
}

void AddInnerProducts(MatrixOut sum, const MatrixIn& a) { Symmetric(sum, a, CblasTrans, 1); }

void SetInnerProducts(MatrixOut product, const MatrixIn& a, const MatrixIn& b) {
  product.noalias() = a.transpose() * b;
}

void MultiplyByTranspose(const Eigen::MatrixXf& a, const Eigen::MatrixXf& b, float* product,
                         bool add) {
  cblas_sgemm(CblasColMajor, CblasNoTrans, CblasTrans, a.rows(), b.rows(), a.cols(), 1, a.data(),
              a.rows(), b.data(), b.rows(), add ? 1 : 0, product, a.rows());
}

void MultiplyByTranspose(const Eigen::MatrixXd& a, const Eigen::MatrixXd& b, double* product,
                         bool add) {
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, a.rows(), b.rows(), a.cols(), 1, a.data(),
              a.rows(), b.data(), b.rows(), add ? 1 : 0, product, a.rows());
}

Eigen::MatrixXd SymmetricProduct(const MatrixIn& symmetric, const MatrixIn& b) {
  const auto view = symmetric.selfadjointView<Eigen::Lower>();
  if (b.cols() == 1) return view * b.col(0);
  return view * b;
}

void SolveLower(const MatrixIn& lower, MatrixOut b) {
  Triangular(lower, b, CblasLeft, CblasNoTrans);
}

void SolveUpper(const MatrixIn& lower, MatrixOut b) { Triangular(lower, b, CblasLeft, CblasTrans); }

void SolveCholesky(const MatrixIn& lower, MatrixOut b) {
  Triangular(lower, b, CblasLeft, CblasNoTrans);
  Triangular(lower, b, CblasLeft, CblasTrans);
}

void SolveUpperFromRight(const MatrixIn& lower, MatrixOut b) {
  Triangular(lower, b, CblasRight, CblasTrans);
}

void MirrorLower(MatrixOut matrix) {
  matrix.triangularView<Eigen::StrictlyUpper>() = matrix.transpose();
}

void MirrorUpper(MatrixOut matrix) {
  matrix.triangularView<Eigen::StrictlyLower>() = matrix.transpose();
}

}  // namespace replicurve
