#include "linalg/large_matrix.h"

#include <sys/mman.h>

#include <memory>

namespace replicurve {
namespace {

using Eigen::Index;

constexpr Index kMultiple = PaddedMatrix::kMultiple;

Index Padded(Index size) { return (size + kMultiple - 1) / kMultiple * kMultiple; }

// The first address in the matrix that is a multiple of the alignment, or null; and the bytes from
// there.
std::pair<void*, std::size_t> AlignedPart(Eigen::MatrixXd& matrix, std::size_t alignment) {
  void* start = matrix.data();
  std::size_t bytes = sizeof(double) * matrix.size();
  start = std::align(alignment, alignment, start, bytes);
  return {start, bytes};
}

}  // namespace

Eigen::MatrixXd LargeMatrix(Index rows, Index columns) {
  constexpr std::size_t kHugePage = 1 << 21;
  Eigen::MatrixXd matrix(rows, columns);
  if (const auto [start, bytes] = AlignedPart(matrix, kHugePage); start != nullptr)
    madvise(start, bytes, MADV_HUGEPAGE);
  return matrix;
}

PaddedMatrix::PaddedMatrix(Index rows, Index columns)
    : storage_(LargeMatrix(1, Padded(rows) * Padded(columns) + kMultiple)),
      view_(static_cast<double*>(AlignedPart(storage_, kMultiple * sizeof(double)).first), rows,
            columns, Eigen::OuterStride<>(Padded(rows))) {
  auto whole = Eigen::MatrixXd::Map(view_.data(), Padded(rows), Padded(columns));
  whole.bottomRows(Padded(rows) - rows).setZero();
  whole.rightCols(Padded(columns) - columns).setZero();
}

Eigen::MatrixXd PaddedMatrix::Recycle(Index rows, Index columns) && {
  storage_.conservativeResize(1, rows * columns);
  storage_.resize(rows, columns);
  return std::move(storage_);
}

}  // namespace replicurve
