// Householder's reduction, blocked as in LAPACK's dsytrd. That reports no progress, and
// is slower: most of the time goes into reading the matrix once for every column.

#include "linalg/band_reduction.h"

#include <lapacke.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <future>
#include <utility>

#include "base/lanes.h"
#include "base/threads/parallel.h"
#include "base/threads/team.h"
#include "linalg/reflectors.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Progress = std::function<void(double)>;

constexpr Index kPanel = 40;             // Columns that are reduced between two updates.
constexpr Index kBlock = 128;            // Columns in a matrix product.
constexpr double kReductionShare = 0.7;  // Of the time.

// Columns that are multiplied in one pass. Their sums fill half the registers.
template <Index kWidth>
constexpr Index kStrip = PaddedMatrix::kMultiple / kWidth;

double Cube(double x) { return x * x * x; }

// Adds to y what a strip of a symmetric matrix's columns, from the diagonal down, and its mirror
// image contribute to the product with the kWidth columns of x. All three have the same stride.
template <Index kWidth>
REPLICURVE_VECTORISED void MultiplyStrip(const double* __restrict strip, Index stride, Index height,
                                         const double* __restrict x, double* __restrict y) {
  constexpr Index kCount = kStrip<kWidth>;
  // NOLINTBEGIN(modernize-avoid-c-arrays): a template would drop the alignment.
  Lanes sums[kWidth][kCount] = {};
  for (Index i = kCount; i < height; i += kLanes) {
    Lanes totals[kWidth];
    // NOLINTEND(modernize-avoid-c-arrays)
    for (Index k = 0; k < kWidth; ++k) totals[k] = LanesAt(y + k * stride + i).lanes;
#pragma GCC unroll 8
    for (Index j = 0; j < kCount; ++j) {
      const Lanes entries = LanesAt(strip + j * stride + i).lanes;
      for (Index k = 0; k < kWidth; ++k) {
        sums[k][j] += entries * LanesAt(x + k * stride + i).lanes;
        totals[k] += entries * x[k * stride + j];
      }
    }
    for (Index k = 0; k < kWidth; ++k)
      reinterpret_cast<UnalignedLanes*>(y + k * stride + i)->lanes = totals[k];
  }
  for (Index k = 0; k < kWidth; ++k, x += stride, y += stride) {
    for (Index j = 0; j < kCount; ++j) {
      double sum = Total(sums[k][j]) + strip[j * stride + j] * x[j];
      for (Index i = j + 1; i < kCount; ++i) {
        y[i] += strip[j * stride + i] * x[j];
        sum += strip[j * stride + i] * x[i];
      }
      y[j] += sum;
    }
  }
}

struct Reduced {
  BandMatrix band;
  VectorXd scales;
};

// Takes kWidth columns at a time, and leaves each reflector 1 - scale v v' with its v below the
// band. Within a panel, the matrix still lacks the update -V W' - W V'.
template <Index kWidth>
class Reduction {
 public:
  Reduction(const PaddedMatrix& matrix, Index parts, int threads)
      : matrix_(matrix.view()),
        size_(matrix_.rows()),
        parts_(parts),
        team_(threads),
        reduced_{{MatrixXd::Zero(kWidth + 1, size_)}, VectorXd::Zero(size_)},
        factors_(size_, kWidth),
        products_(size_, kWidth * parts),
        updates_(size_, kPanel) {}

  Reduced Run(const Progress& progress) && {
    for (Index first = 0; first < size_; first += kPanel) {
      const Index next = std::min(first + kPanel, size_);
      for (Index column = first; column < next; column += kWidth) ReduceColumns(first, column);
      if (next < size_) Update(first, next);
      progress(kReductionShare *
               (1 - Cube(static_cast<double>(size_ - next) / static_cast<double>(size_))));
    }
    return std::move(reduced_);
  }

 private:
  void ReduceColumns(Index first, Index start) {
    const Index end = std::min(start + kWidth, size_);
    for (Index column = start; column < end; ++column) Reflect(first, start, column);
    const Index below = size_ - end;
    if (below == 0) return;
    MultiplyRest(start);
    for (Index column = start; column < end; ++column) {
      const auto v_panel = matrix_.block(end, first, below, column - first);
      const auto w_panel = updates_.block(end, 0, below, column - first);
      const auto v = matrix_.col(column).tail(below);
      auto w = updates_.col(column - first).tail(below);
      w.setZero();
      for (Index part = 0; part < parts_; ++part)
        w += products_.view().col(kWidth * part + column - start).tail(below);
      w.noalias() -= v_panel * (w_panel.transpose() * v);
      w.noalias() -= w_panel * (v_panel.transpose() * v);
      w *= reduced_.scales(column);
      w -= reduced_.scales(column) / 2 * w.dot(v) * v;
    }
  }

  // Brings a column up to date, moves its part in the band away, and leaves its reflector.
  void Reflect(Index first, Index start, Index column) {
    const Index height = size_ - column;
    const auto v_panel = matrix_.block(column, first, height, start - first);
    const auto w_panel = updates_.block(column, 0, height, start - first);
    auto own = matrix_.col(column).tail(height);
    own.noalias() -= v_panel * w_panel.row(0).transpose();
    own.noalias() -= w_panel * v_panel.row(0).transpose();
    for (Index earlier = start; earlier < column; ++earlier) {
      const auto v = matrix_.col(earlier).tail(height);
      own -= reduced_.scales(earlier) * v.dot(own) * v;
    }
    if (height > kWidth) {
      LAPACKE_dlarfg_work(static_cast<lapack_int>(height - kWidth), own.data() + kWidth,
                          own.data() + kWidth + 1, 1, &reduced_.scales(column));
    }
    for (Index k = 0; k < std::min(kWidth + 1, height); ++k)
      reduced_.band.entries(k, column) = std::exchange(own(k), k == kWidth ? 1 : 0);
  }

  // A thread keeps its strips, and passes alternate in direction, so each starts in the cache.
  void MultiplyRest(Index start) {
    constexpr Index kCount = kStrip<kWidth>;
    const Index stride = matrix_.outerStride();
    const Index end = start + kWidth;
    const Index strips = (size_ + kCount - 1) / kCount;
    const Index skipped = end / kCount;
    factors_.view().topRows(end).setZero();
    factors_.view().bottomRows(size_ - end) = matrix_.block(end, start, size_ - end, kWidth);
    team_.Run([&](int member) {
      PaddedMatrix::View products = products_.view();
      for (Index part = member; part < parts_; part += team_.size())
        products.middleCols(kWidth * part, kWidth).bottomRows(size_ - skipped * kCount).setZero();
      for (Index step = skipped; step < strips; ++step) {
        const Index strip = start / kWidth % 2 == 0 ? step : strips - 1 - (step - skipped);
        const Index part = strip % parts_;
        if (part % team_.size() != member) continue;
        const Index first = strip * kCount;
        MultiplyStrip<kWidth>(&matrix_(first, first), stride, stride - first,
                              &factors_.view()(first, 0), &products(first, kWidth * part));
      }
    });
  }

  void Update(Index first, Index next) {
    const Index rest = size_ - next;
    left_.resize(rest, 2 * kPanel);
    right_.resize(rest, 2 * kPanel);
    left_ << matrix_.block(next, first, rest, kPanel), updates_.bottomRows(rest);
    right_ << left_.rightCols(kPanel), left_.leftCols(kPanel);
    std::atomic<Index> claimed = 0;
    team_.Run([&](int /*member*/) {
      for (Index at = claimed.fetch_add(kBlock); at < rest; at = claimed.fetch_add(kBlock)) {
        const Index width = std::min(kBlock, rest - at);
        matrix_.block(next + at, next + at, rest - at, width).noalias() -=
            left_.bottomRows(rest - at) * right_.middleRows(at, width).transpose();
      }
    });
  }

  PaddedMatrix::View matrix_;
  Index size_;
  Index parts_;
  Team team_;
  Reduced reduced_;
  PaddedMatrix factors_;
  PaddedMatrix products_;  // In parts, so that their sum does not depend on the threads.
  MatrixXd updates_;       // W
  MatrixXd left_;
  MatrixXd right_;
};

bool IsWellConditioned(BandMatrix matrix, double shift) {
  constexpr double kLeastShare = 1e-8;
  matrix.entries.row(0).array() += shift - kLeastShare * matrix.entries.row(0).maxCoeff();
  return IsPositiveDefinite(std::move(matrix));
}

}  // namespace

BandForm ReduceToBand(PaddedMatrix matrix, Index width, double shift, int threads,
                      const Progress& progress) {
  constexpr Index kRowsAThread = 300;
  constexpr Index kLarge = 2500;

  const Index size = matrix.view().rows() - width;
  const Index kept = matrix.view().col(0).isZero(0) ? size : size - 1;
  const BlasThreads serial(1);
  const auto parts = static_cast<Index>(
      size < kRowsAThread
          ? 1
          : std::bit_floor(std::clamp<std::size_t>(size / kRowsAThread / 2, 2, 32)));
  // A team that has more threads than cores waits for the scheduler at every column.
  const auto members = static_cast<int>(std::min<Index>({threads, AvailableCores(), parts}));
  const auto [band, scales] = width == 1 ? Reduction<1>(matrix, parts, members).Run(progress)
                                         : Reduction<2>(matrix, parts, members).Run(progress);
  BandForm form{.t = {band.entries.rightCols(kept)}};
  auto eigenvalues =
      std::async(threads > 1 ? std::launch::async : std::launch::deferred, Eigenvalues, form.t);
  const bool single = size > kLarge && IsWellConditioned(form.t, shift);

  form.q = (single ? MultiplyReflectors<float>
                   : MultiplyReflectors<double>)(std::move(matrix), scales.head(size), kept,
                                                 threads, [&](double share) {
                                                   progress(std::lerp(kReductionShare, 1, share));
                                                 });
  form.eigenvalues = eigenvalues.get();
  return form;
}

}  // namespace replicurve
