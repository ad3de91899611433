#include "linalg/reflectors.h"

#include <algorithm>
#include <mutex>
#include <vector>

#include "base/threads/parallel.h"

namespace replicurve {
namespace {

using Eigen::Index;

constexpr Index kReflectors = 128;  // In a block.
constexpr Index kTaskColumns = 256;

// The product of some reflectors, as 1 - V F V' with an upper triangular F.
template <typename Real>
struct Block {
  using Matrix = Eigen::MatrixX<Real>;

  Block() = default;
  Block(const Eigen::Ref<const Eigen::MatrixXd>& vectors,
        const Eigen::Ref<const Eigen::VectorXd>& scales)
      : v(vectors.cast<Real>().template triangularView<Eigen::Lower>()), f(v.transpose() * v) {
    f.template triangularView<Eigen::Lower>().setZero();
    for (Index j = 0; j < f.cols(); ++j) {
      const auto scale = static_cast<Real>(scales(j));
      f.col(j).head(j) = -scale * (f.topLeftCorner(j, j) * f.col(j).head(j)).eval();
      f(j, j) = scale;
    }
  }

  void ApplyTo(Matrix& columns) const {
    auto rows = columns.bottomRows(v.rows());
    rows.noalias() -= v * (f * (v.transpose() * rows)).eval();
  }

  Matrix v;
  Matrix f;
};

}  // namespace

template <typename Real>
Eigen::MatrixXd MultiplyReflectors(PaddedMatrix vectors, const Eigen::VectorXd& scales, Index count,
                                   int threads, const std::function<void(double)>& progress) {
  const Index size = scales.size();
  std::vector<Block<Real>> blocks(BlockCount(size, kReflectors));
  ParallelFor(blocks.size(), threads, [&](std::size_t block) {
    const Index first = static_cast<Index>(block) * kReflectors;
    const Index width = std::min(kReflectors, size - first);
    blocks[block] = {vectors.view().middleCols(first, width).bottomRows(size - first),
                     scales.segment(first, width)};
  });

  Eigen::MatrixXd product = std::move(vectors).Recycle(size, count);
  const std::size_t tasks = BlockCount(size, kTaskColumns);
  std::mutex mutex;
  ParallelFor(tasks, threads, [&](std::size_t task) {
    const Index start = static_cast<Index>(tasks - 1 - task) * kTaskColumns;
    const Index end = std::min(start + kTaskColumns, size);
    const Index first = std::max(start, size - count);
    Eigen::MatrixX<Real> columns =
        Eigen::MatrixX<Real>::Identity(size, size).middleCols(first, end - first);
    // Later reflectors leave these columns of the identity as they are.
    for (std::size_t block = BlockCount(end, kReflectors); block-- > 0;)
      blocks[block].ApplyTo(columns);
    product.middleCols(first - (size - count), end - first) = columns.template cast<double>();
    const std::scoped_lock lock(mutex);
    progress(static_cast<double>(task + 1) / static_cast<double>(tasks));
  });
  return product;
}

template decltype(MultiplyReflectors<float>) MultiplyReflectors<float>;
template decltype(MultiplyReflectors<double>) MultiplyReflectors<double>;

}  // namespace replicurve
