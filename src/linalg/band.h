#pragma once

#include <Eigen/Core>

#include "linalg/lapack.h"

namespace replicurve {

// A symmetric band matrix, as LAPACK stores one: entry (k, j) is the matrix's (j + k, j).
struct BandMatrix {
  [[nodiscard]] Eigen::Index size() const { return entries.cols(); }
  [[nodiscard]] Eigen::Index width() const { return entries.rows() - 1; }  // 1 if tridiagonal.

  Eigen::MatrixXd entries;
};

[[nodiscard]] bool IsPositiveDefinite(BandMatrix matrix);

// Eigenvalues in increasing order. The vectors are quick only for a tridiagonal matrix.
[[nodiscard]] Eigen::VectorXd Eigenvalues(BandMatrix matrix);
[[nodiscard]] Decomposition Diagonalise(BandMatrix matrix);

}  // namespace replicurve
