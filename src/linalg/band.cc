#include "linalg/band.h"

#include <lapacke.h>

#include <vector>

#include "linalg/lean_decompositions.h"

namespace replicurve {
namespace {

Decomposition SolveBand(BandMatrix& matrix, char job) {
  const auto size = static_cast<lapack_int>(matrix.size());
  const auto width = static_cast<lapack_int>(matrix.width());
  Decomposition found{Eigen::VectorXd(size), Eigen::MatrixXd(size, job == 'V' ? size : 0)};
  ExpectSuccess(LAPACKE_dsbevd(LAPACK_COL_MAJOR, job, 'L', size, width, matrix.entries.data(),
                               width + 1, found.values.data(), found.vectors.data(), size),
                "dsbevd");
  return found;
}

Eigen::MatrixXd LowerTriangleOf(const BandMatrix& matrix) {
  Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(matrix.size(), matrix.size());
  for (Eigen::Index k = 0; k <= matrix.width(); ++k)
    dense.diagonal(-k) = matrix.entries.row(k).head(matrix.size() - k);
  return dense;
}

}  // namespace

bool IsPositiveDefinite(BandMatrix matrix) {
  const auto width = static_cast<lapack_int>(matrix.width());
  return LAPACKE_dpbtrf_work(LAPACK_COL_MAJOR, 'L', static_cast<lapack_int>(matrix.size()), width,
                             matrix.entries.data(), width + 1) == 0;
}

Eigen::VectorXd Eigenvalues(BandMatrix matrix) { return SolveBand(matrix, 'N').values; }

Decomposition Diagonalise(BandMatrix matrix) {
  if (matrix.width() > 1) {
    return EigenWorkspaceFits(matrix.size()) ? SolveBand(matrix, 'V')
                                             : LeanSymmetricEigen(LowerTriangleOf(matrix));
  }
  const auto size = static_cast<lapack_int>(matrix.size());
  Eigen::MatrixXd diagonals = matrix.entries.transpose();
  Decomposition found{Eigen::VectorXd(size), Eigen::MatrixXd(size, size)};
  std::vector<lapack_int> supports(2 * static_cast<std::size_t>(size));
  lapack_int count = 0;
  // Unlike dstevd, this needs no second matrix.
  ExpectSuccess(LAPACKE_dstevr(LAPACK_COL_MAJOR, 'V', 'A', size, diagonals.col(0).data(),
                               diagonals.col(1).data(), 0, 0, 0, 0, 0, &count, found.values.data(),
                               found.vectors.data(), size, supports.data()),
                "dstevr");
  return found;
}

}  // namespace replicurve
