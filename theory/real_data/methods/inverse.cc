#include "theory/real_data/methods/inverse.h"

#include <utility>

#include "linalg/dense.h"
#include "linalg/lapack.h"
#include "model/data/gram.h"

namespace replicurve {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

bool HoldsSquares(const PoolBasis& basis, double points) {
  constexpr double kMostPoints = 4096;
  const auto outputs = static_cast<double>(basis.labels.cols());
  return points <= basis.rank() ||
         (points <= kMostPoints && points < 5 * (outputs + 3) * basis.rank());
}

class WholeResponse final : public PoolResponse {
 public:
  explicit WholeResponse(MatrixXd inverse) : inverse_(std::move(inverse)) {}

  [[nodiscard]] MatrixXd Columns(const Points& points) const override {
    return inverse_(Eigen::indexing::all, points);
  }

  [[nodiscard]] Index ColumnCost() const override { return inverse_.rows(); }

  [[nodiscard]] Block Among(const Points& points) const override {
    const MatrixXd scaled =
        noises.sqrt().matrix().asDiagonal() * inverse_(Eigen::indexing::all, points);
    return {inverse_(points, points), scaled.transpose() * scaled};
  }

 private:
  MatrixXd inverse_;
};

// G = diag(1 / mu) - Z Z'
class LowRankResponse final : public PoolResponse {
 public:
  explicit LowRankResponse(MatrixXd z) : z_(std::move(z)) {}

  [[nodiscard]] MatrixXd Columns(const Points& points) const override {
    const MatrixXd rows = z_(points, Eigen::indexing::all);
    MatrixXd columns = -z_ * rows.transpose();
    for (Index k = 0; k < columns.cols(); ++k) columns(points[k], k) = diagonal(points[k]);
    return columns;
  }

  [[nodiscard]] Index ColumnCost() const override { return z_.size(); }

  [[nodiscard]] Block Among(const Points& points) const override {
    if (moments_.size() == 0) moments_ = z_.transpose() * noises.matrix().asDiagonal() * z_;
    const MatrixXd rows = z_(points, Eigen::indexing::all);
    const MatrixXd hat = rows * rows.transpose();
    const VectorXd forces = noises(points) / ridges(points);
    Block block{-hat, rows * moments_ * rows.transpose()};
    block.inverse.diagonal() = diagonal(points);
    block.covariance -= forces.asDiagonal() * hat + hat * forces.asDiagonal();
    block.covariance.diagonal().array() += forces.array() / ridges(points);
    return block;
  }

 private:
  MatrixXd z_;
  mutable MatrixXd moments_;  // Z' diag(D) Z, once it is needed.
};

}  // namespace

CavityKernel::CavityKernel(const PoolBasis& basis, const DataSet& data, const Learner& learner,
                           const std::vector<Index>& points, int threads)
    : intercept(learner.intercept),
      holds_squares(HoldsSquares(basis, static_cast<double>(points.size()))),
      labels(basis.labels(points, Eigen::indexing::all)) {
  const ArrayXd roots = basis.counts(points).sqrt();
  labels.array().colwise() /= roots;
  const auto size = std::ssize(points);
  const auto rank = static_cast<Index>(basis.rank());
  if (size <= rank) {
    gram.setZero(size, size);
    FillGram(data.Subset(points), learner, gram, threads);
    gram /= basis.unit;
    if (intercept) gram.array() += 1 / basis.size();  // Centring may have left it singular.
  } else {
    features.setConstant(size, rank, 1 / std::sqrt(basis.size()));
    features.leftCols(basis.q.cols()) =
        basis.q(points, Eigen::indexing::all).array().colwise() / roots;
    precisions.setZero(rank);
    precisions.head(basis.q.cols()) = basis.eigenvalues.cwiseInverse();
  }
}

CavityKernel::Cost CavityKernel::CostFor(const PoolBasis& basis, double points) {
  constexpr double kOverhead = 1000;
  const double n = points;
  const double r = basis.rank();
  const double low_rank = n * (3 * r * r + kOverhead);
  if (!HoldsSquares(basis, points)) return {low_rank, 1.5 * low_rank};
  return {n * n * 100 + (n <= r ? n * n * n : low_rank + n * n * r), 4 * n * n};
}

bool PoolInverse::Factor(const ArrayXd& ridges) {
  if (!(kernel_.is_whole() ? FactorWhole(ridges) : FactorLowRank(ridges))) return false;
  if (kernel_.holds_squares) SquareOffDiagonal();
  return (diagonal_ > 0).all();
}

bool PoolInverse::FactorWhole(const ArrayXd& ridges) {
  squares_.resize(kernel_.gram.rows(), kernel_.gram.cols());
  squares_.triangularView<Eigen::Lower>() = kernel_.gram;
  squares_.diagonal().array() += ridges;
  if (!InvertPositive(squares_)) return false;

  if (kernel_.intercept) {  // An infinite prior variance along the constant vector.
    const VectorXd sums = SymmetricProduct(squares_, VectorXd::Ones(kernel_.gram.rows()));
    AddOuterProducts(squares_, sums, -1 / sums.sum());
  }
  diagonal_ = squares_.diagonal();
  variances_ = (1 / diagonal_ - ridges).max(0);
  times_labels_ = SymmetricProduct(squares_, kernel_.labels);
  MirrorLower(squares_);
  return true;
}

// By Woodbury's identity, with A = diag(1 / ridges) and the features F: Z = A F L^-T, where
// L L' = diag(precisions) + F' A F.
bool PoolInverse::FactorLowRank(const ArrayXd& ridges) {
  const ArrayXd roots = ridges.rsqrt();
  z_ = roots.matrix().asDiagonal() * kernel_.features;
  MatrixXd factor = kernel_.precisions.asDiagonal();
  AddInnerProducts(factor, z_);
  if (!FactorCholesky(factor)) return false;
  SolveUpperFromRight(factor, z_);
  const ArrayXd leverages = z_.rowwise().squaredNorm();
  z_.array().colwise() *= roots;
  diagonal_ = (1 - leverages) / ridges;
  variances_ = leverages / diagonal_;
  times_labels_ = kernel_.labels.array().colwise() / ridges;
  times_labels_.noalias() -= z_ * (z_.transpose() * kernel_.labels);
  if (kernel_.holds_squares) {
    squares_.setZero(z_.rows(), z_.rows());
    AddOuterProducts(squares_, z_);
  }
  return true;
}

void PoolInverse::SquareOffDiagonal() {
  for (Index j = 0; j < squares_.cols(); ++j) {
    auto below = squares_.col(j).tail(squares_.rows() - j).array();
    below *= below;
    below(0) = 0;
  }
}

MatrixXd PoolInverse::Couple(const MatrixXd& columns) const {
  if (kernel_.holds_squares) return SymmetricProduct(squares_, columns);
  MatrixXd sums = -(columns.array().colwise() * z_.rowwise().squaredNorm().array().square().eval());
  MatrixXd work;
  for (Index c = 0; c < columns.cols(); ++c) {
    work = columns.col(c).asDiagonal() * z_;
    const MatrixXd moments = z_.transpose() * work;
    work.noalias() = z_ * moments;
    for (Index k = 0; k < z_.cols(); ++k) sums.col(c) += work.col(k).cwiseProduct(z_.col(k));
  }
  return sums;
}

std::unique_ptr<PoolResponse> PoolInverse::AsResponse(const ArrayXd& ridges,
                                                      const ArrayXd& scatters,
                                                      const ArrayXd& noises) && {
  std::unique_ptr<PoolResponse> response;
  if (kernel_.is_whole()) {
    MirrorUpper(squares_);
    squares_.diagonal() = diagonal_;
    response = std::make_unique<WholeResponse>(std::move(squares_));
  } else {
    response = std::make_unique<LowRankResponse>(std::move(z_));
  }
  response->ridges = ridges;
  response->diagonal = diagonal_;
  response->noises = noises;
  response->scatters = scatters;
  return response;
}

}  // namespace replicurve
