// The eigenvalues and singular values of lapack.h and lean_decompositions.h.

#include <lapacke.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>
#include <vector>

#include "linalg/lean_decompositions.h"

namespace replicurve {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

lapack_int Narrow(Eigen::Index size) { return static_cast<lapack_int>(size); }

// Calls a routine on a symmetric matrix twice: to ask for the sizes of its two workspaces, and with
// them. LAPACKE would do so too, but its search for NaN overflows an index from N = 46,341.
template <typename Routine>
void CallWithWorkspaces(const char* name, const MatrixXd& matrix, const Routine& routine) {
  for (Eigen::Index column = 0; column < matrix.cols(); ++column) {
    if (matrix.col(column).tail(matrix.rows() - column).hasNaN())
      throw std::runtime_error("cannot diagonalise a matrix that holds NaN");
  }
  constexpr lapack_int kQuery = -1;
  double reals = 0;
  lapack_int integers = 0;
  ExpectSuccess(routine(&reals, kQuery, &integers, kQuery), name);
  VectorXd work(static_cast<Eigen::Index>(reals));
  std::vector<lapack_int> integer_work(integers);
  ExpectSuccess(routine(work.data(), Narrow(work.size()), integer_work.data(), integers), name);
}

VectorXd DivideAndConquer(MatrixXd& matrix, char job) {
  const lapack_int size = Narrow(matrix.rows());
  VectorXd values(size);
  CallWithWorkspaces("dsyevd", matrix, [&](auto... workspaces) {
    return LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, job, 'L', size, matrix.data(), size, values.data(),
                               workspaces...);
  });
  return values;
}

Svd EmptySvdOf(const MatrixXd& matrix) {
  const Eigen::Index size = std::min(matrix.rows(), matrix.cols());
  return {MatrixXd(matrix.rows(), size), VectorXd(size), MatrixXd(size, matrix.cols())};
}

// dgejsv is most accurate when it forms the left vectors too, with the job 'U' rather than 'N'.
Decomposition JacobiSvd(MatrixXd& matrix, char left_job) {
  const lapack_int rows = Narrow(matrix.rows());
  const lapack_int size = Narrow(matrix.cols());
  Decomposition svd{VectorXd(size), MatrixXd(size, size)};
  MatrixXd left(rows, size);
  std::array<double, 7> statistics{};
  std::array<lapack_int, 3> counts{};
  ExpectSuccess(LAPACKE_dgejsv(LAPACK_COL_MAJOR, 'F', left_job, 'V', 'N', 'N', 'N', rows, size,
                               matrix.data(), rows, svd.values.data(), left.data(), rows,
                               svd.vectors.data(), size, statistics.data(), counts.data()),
                "dgejsv");
  svd.values *= statistics[0] / statistics[1];
  return svd;
}

}  // namespace

VectorXd SymmetricEigenvalues(MatrixXd matrix) { return DivideAndConquer(matrix, 'N'); }

Decomposition SymmetricEigen(MatrixXd matrix) {
  if (!EigenWorkspaceFits(matrix.rows())) return LeanSymmetricEigen(std::move(matrix));
  VectorXd values = DivideAndConquer(matrix, 'V');
  return {std::move(values), std::move(matrix)};
}

Decomposition LeanSymmetricEigen(MatrixXd matrix) {
  const lapack_int size = Narrow(matrix.rows());
  Decomposition found{VectorXd(size), MatrixXd(size, size)};
  std::vector<lapack_int> supports(2 * matrix.rows());
  lapack_int count = 0;
  CallWithWorkspaces("dsyevr", matrix, [&](auto... workspaces) {
    return LAPACKE_dsyevr_work(LAPACK_COL_MAJOR, 'V', 'A', 'L', size, matrix.data(), size, 0, 0, 0,
                               0, 0, &count, found.values.data(), found.vectors.data(), size,
                               supports.data(), workspaces...);
  });
  return found;
}

Svd ThinSvd(MatrixXd matrix) {
  const lapack_int rows = Narrow(matrix.rows());
  const lapack_int size = std::min(rows, Narrow(matrix.cols()));
  if (!SvdWorkspaceFits(size)) return LeanThinSvd(std::move(matrix));
  Svd svd = EmptySvdOf(matrix);
  ExpectSuccess(
      LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'S', rows, Narrow(matrix.cols()), matrix.data(), rows,
                     svd.values.data(), svd.left.data(), rows, svd.right_transposed.data(), size),
      "dgesdd");
  return svd;
}

// dgesvd asks for N^2 unless its matrix is nearly square, so it is given the R of Q R.
Svd LeanThinSvd(MatrixXd matrix) {
  const bool wide = matrix.rows() < matrix.cols();
  if (wide) matrix.transposeInPlace();
  const QrFactorisation qr(std::move(matrix));
  MatrixXd r = qr.r();
  const lapack_int size = Narrow(r.rows());
  Svd svd = EmptySvdOf(r);
  VectorXd unconverged(size);
  ExpectSuccess(
      LAPACKE_dgesvd(LAPACK_COL_MAJOR, 'S', 'S', size, size, r.data(), size, svd.values.data(),
                     svd.left.data(), size, svd.right_transposed.data(), size, unconverged.data()),
      "dgesvd");
  svd.left = qr.TimesQ(svd.left);
  if (wide) return {svd.right_transposed.transpose(), svd.values, svd.left.transpose()};
  return svd;
}

Decomposition GradedSvd(MatrixXd matrix) {
  if (!EigenWorkspaceFits(matrix.cols())) return LeanGradedSvd(std::move(matrix));
  return JacobiSvd(matrix, 'U');
}

Decomposition LeanGradedSvd(MatrixXd matrix) { return JacobiSvd(matrix, 'N'); }

}  // namespace replicurve
