#pragma once

#include <climits>

#include "linalg/lapack.h"

// LAPACK counts its workspace in 32 bits, and the quickest routines need a multiple of N^2. These
// give the same results, more slowly, in a workspace of order N. lapack.h turns to them by itself.
namespace replicurve {

// Whether the workspace of dsyevd, dsbevd and dgejsv can be counted: up to N = 32,766.
[[nodiscard]] constexpr bool EigenWorkspaceFits(Eigen::Index size) {
  return 2 * size * size + 6 * size + 1 <= INT_MAX;
}

// The same for dgesdd, by the matrix's shorter side: up to N = 23,169.
[[nodiscard]] constexpr bool SvdWorkspaceFits(Eigen::Index size) {
  return 4 * size * size + 7 * size <= INT_MAX;
}

[[nodiscard]] Decomposition LeanSymmetricEigen(Eigen::MatrixXd matrix);
[[nodiscard]] Svd LeanThinSvd(Eigen::MatrixXd matrix);
[[nodiscard]] Decomposition LeanGradedSvd(Eigen::MatrixXd matrix);

}  // namespace replicurve
