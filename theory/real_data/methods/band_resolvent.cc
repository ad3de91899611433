#include "theory/real_data/methods/band_resolvent.h"

#include <algorithm>
#include <utility>

#include "base/lanes.h"

namespace replicurve {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::Index;
using Eigen::MatrixXd;

// T + mu = L D L', with L as wide as T. A slope is the derivative by mu.
struct Elimination {
  Elimination(const BandMatrix& t, double mu)
      : pivots(t.size()),
        pivot_slopes(t.size()),
        multipliers(ArrayXXd::Zero(t.width(), t.size())),
        multiplier_slopes(multipliers) {
    ArrayXXd rest = t.entries;
    ArrayXXd slopes = ArrayXXd::Zero(rest.rows(), rest.cols());
    rest.row(0) += mu;
    slopes.row(0) = 1;
    for (Index j = 0; j < t.size(); ++j) {
      for (Index k = 1; k <= t.width() && j + k < t.size(); ++k) {
        const double multiplier = multipliers(k - 1, j + k) = rest(k, j) / rest(0, j);
        const double slope = multiplier_slopes(k - 1, j + k) =
            (slopes(k, j) - multiplier * slopes(0, j)) / rest(0, j);
        for (Index i = k; i <= t.width(); ++i) {
          rest(i - k, j + k) -= multiplier * rest(i, j);
          slopes(i - k, j + k) -= slope * rest(i, j) + multiplier * slopes(i, j);
        }
      }
    }
    pivots = rest.row(0);
    pivot_slopes = slopes.row(0);
  }

  // x (T + mu)^-1
  [[nodiscard]] MatrixXd Solve(MatrixXd x) const {
    const auto reach = [&](Index j) { return std::min(j, multipliers.rows()); };
    for (Index j = 1; j < x.cols(); ++j) {
      for (Index k = 0; k < reach(j); ++k) x.col(j) -= multipliers(k, j) * x.col(j - 1 - k);
    }
    x *= pivots.inverse().matrix().asDiagonal();
    for (Index j = x.cols() - 1; j > 0; --j) {
      for (Index k = 0; k < reach(j); ++k) x.col(j - 1 - k) -= multipliers(k, j) * x.col(j);
    }
    return x;
  }

  ArrayXd pivots;
  ArrayXd pivot_slopes;
  ArrayXXd multipliers;  // Column j has row j of L, leftwards from its diagonal.
  ArrayXXd multiplier_slopes;
};

// Sums the diagonals of Q (T + mu)^-1 Q' and of its square, which is minus its slope. With
// Z = Q L^-T the first is sum_j Z_ij^2 / D_j, so one pass over Q gives both.
class DiagonalSums {
 public:
  static constexpr Index kColumns = 4;

  DiagonalSums(const MatrixXd& q, const Elimination& factors, const ArrayXd& first,
               const ArrayXd& of_square)
      : q_(q),
        factors_(factors),
        state_(ArrayXXd::Zero(first.size(), 2 + 2 * factors.multipliers.rows())) {
    state_.leftCols(2) << first, of_square;
  }

  void Add(Index first, Index end) {
    const bool wide = factors_.multipliers.rows() == 2;
    for (; first + kColumns <= end; first += kColumns)
      wide ? AddColumns<2, kColumns>(first) : AddColumns<1, kColumns>(first);
    for (; first < end; ++first) wide ? AddColumns<2, 1>(first) : AddColumns<1, 1>(first);
  }

  [[nodiscard]] auto diagonal() const { return state_.col(0); }
  [[nodiscard]] auto of_square() const { return state_.col(1); }

 private:
  template <Index kWidth, Index kCount>
  REPLICURVE_VECTORISED void AddColumns(Index first) {
    const Index size = q_.rows();
    const double* source = q_.col(first).data();
    double* state = state_.data();
    using Multipliers = Eigen::Array<double, kWidth, kCount>;
    using Constants = Eigen::Array<double, kCount, 1>;
    const Multipliers multiplier = factors_.multipliers.block<kWidth, kCount>(0, first);
    const Multipliers multiplier_slope = factors_.multiplier_slopes.block<kWidth, kCount>(0, first);
    const Constants inverse = factors_.pivots.segment<kCount>(first).inverse();
    const Constants log_slope = factors_.pivot_slopes.segment<kCount>(first) * inverse;
#pragma omp simd
    for (Index i = 0; i < size; ++i) {
      double diagonal = state[i];
      double of_square = state[size + i];
      double z = state[2 * size + i];
      double slope = state[3 * size + i];
      double older_z = kWidth > 1 ? state[4 * size + i] : 0;
      double older_slope = kWidth > 1 ? state[5 * size + i] : 0;
#pragma GCC unroll 4
      for (Index j = 0; j < kCount; ++j) {
        double next_z = source[j * size + i] - multiplier(0, j) * z;
        double next_slope = -multiplier_slope(0, j) * z - multiplier(0, j) * slope;
        if constexpr (kWidth > 1) {
          next_z -= multiplier(1, j) * older_z;
          next_slope -= multiplier_slope(1, j) * older_z + multiplier(1, j) * older_slope;
        }
        older_z = z;
        older_slope = slope;
        z = next_z;
        slope = next_slope;
        diagonal += z * inverse[j] * z;
        of_square += z * inverse[j] * (z * log_slope[j] - 2 * slope);
      }
      state[i] = diagonal;
      state[size + i] = of_square;
      state[2 * size + i] = z;
      state[3 * size + i] = slope;
      if constexpr (kWidth > 1) {
        state[4 * size + i] = older_z;
        state[5 * size + i] = older_slope;
      }
    }
  }

  const MatrixXd& q_;
  const Elimination& factors_;
  ArrayXXd state_;  // Those two, and the last columns of Z, each with its slope.
};

}  // namespace

void AddResolvent(const MatrixXd& q, const BandMatrix& t, double mu, const MatrixXd& inside,
                  Resolvent& sum) {
  constexpr Index kCached = 8 * DiagonalSums::kColumns;  // Q is read from memory once.
  const Elimination factors(t, mu);
  const MatrixXd solved = factors.Solve(inside.transpose()).transpose();
  DiagonalSums sums(q, factors, sum.diagonal, sum.of_square);
  for (Index first = 0; first < q.cols(); first += kCached) {
    const Index count = std::min(kCached, q.cols() - first);
    sums.Add(first, first + count);
    sum.product.noalias() += q.middleCols(first, count) * solved.middleRows(first, count);
  }
  sum.diagonal = sums.diagonal();
  sum.of_square = sums.of_square();
}

MatrixXd TimesResolvent(MatrixXd rows, const BandMatrix& t, double mu) {
  return Elimination(t, mu).Solve(std::move(rows));
}

}  // namespace replicurve
