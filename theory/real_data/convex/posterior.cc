#include "theory/real_data/convex/posterior.h"

#include <Eigen/LU>
#include <cmath>

#include "base/numbers.h"
#include "linalg/dense.h"
#include "linalg/lapack.h"
#include "model/data/gram.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Works with the weights' covariance, (P + A' diag(a) A)^-1.
class PosteriorByWeights final : public SitePosterior {
 public:
  PosteriorByWeights(const Design& design, double ridge)
      : rows_(design.rows), outputs_(design.outputs), ridges_(rows_.rows()) {
    ridges_.setConstant(ridge);
    if (design.intercept) ridges_(ridges_.size() - 1) = 0;
  }

  [[nodiscard]] bool Factor(const MatrixXd& curvatures) override {
    constexpr double kCollinear = 1e-11;  // Stands in for the ridge where features are dependent.
    inverse_ = Gathered(curvatures);
    inverse_.diagonal() = (1 + kCollinear) * inverse_.diagonal() + ridges_.replicate(outputs_, 1);
    if (!InvertPositive(inverse_)) return false;
    MirrorLower(inverse_);
    return true;
  }

  [[nodiscard]] MatrixXd Diagonal() const override { return AtSites(inverse_); }

  [[nodiscard]] MatrixXd Times(const MatrixXd& forces) const override {
    const MatrixXd pull = rows_ * forces;
    return FieldsOf(inverse_ * pull.reshaped().eval());
  }

  [[nodiscard]] MatrixXd Columns(Index site) const override {
    MatrixXd columns(rows_.cols() * outputs_, outputs_);
    for (Index k = 0; k < outputs_; ++k) {
      columns.col(k) =
          FieldsOf(inverse_.middleCols(k * rows_.rows(), rows_.rows()) * rows_.col(site))
              .reshaped();
    }
    return columns;
  }

  [[nodiscard]] MatrixXd Spread(const MatrixXd& noises) override {
    covariance_ = inverse_ * Gathered(noises) * inverse_;
    return AtSites(covariance_);
  }

  [[nodiscard]] Among At(const std::vector<Index>& sites) const override {
    const MatrixXd rows = rows_(Eigen::indexing::all, sites);
    return {rows.transpose() * (inverse_ * rows), rows.transpose() * (covariance_ * rows)};
  }

 private:
  [[nodiscard]] MatrixXd FieldsOf(const VectorXd& weights) const {
    return rows_.transpose() * weights.reshaped(rows_.rows(), outputs_).eval();
  }

  // A' diag(blocks) A
  [[nodiscard]] MatrixXd Gathered(const MatrixXd& blocks) const {
    const Index size = rows_.rows();
    MatrixXd sum(size * outputs_, size * outputs_);
    MatrixXd weighted;
    for (Index l = 0; l < outputs_; ++l) {
      for (Index k = l; k < outputs_; ++k) {
        weighted = rows_ * blocks.col(k + outputs_ * l).asDiagonal();
        sum.block(k * size, l * size, size, size).noalias() = weighted * rows_.transpose();
      }
    }
    MirrorLower(sum);
    return sum;
  }

  // The diagonal blocks of A X A', for a symmetric X.
  [[nodiscard]] MatrixXd AtSites(const MatrixXd& x) const {
    const Index size = rows_.rows();
    MatrixXd blocks(rows_.cols(), outputs_ * outputs_);
    MatrixXd image;
    for (Index l = 0; l < outputs_; ++l) {
      for (Index k = l; k < outputs_; ++k) {
        image.noalias() = x.block(k * size, l * size, size, size) * rows_;
        blocks.col(k + outputs_ * l) = image.cwiseProduct(rows_).colwise().sum();
        blocks.col(l + outputs_ * k) = blocks.col(k + outputs_ * l);
      }
    }
    return blocks;
  }

  const MatrixXd& rows_;
  Index outputs_;
  VectorXd ridges_;
  MatrixXd inverse_;
  MatrixXd covariance_;  // Of the weights.
};

// Holds S itself. With mu = a^-1 and G = (K / ridge + diag mu)^-1, it is mu - mu G mu.
class PosteriorByGram final : public SitePosterior {
 public:
  PosteriorByGram(const Design& design, double ridge)
      : design_(design), size_(design.gram.rows()), outputs_(design.outputs), ridge_(ridge) {}

  [[nodiscard]] bool Factor(const MatrixXd& curvatures) override {
    MatrixXd mu(size_, curvatures.cols());
    for (Index i = 0; i < size_; ++i) {
      const MatrixXd block = curvatures.row(i).reshaped(outputs_, outputs_);
      mu.row(i) = block.inverse().eval().reshaped();
    }
    s_.setZero(size_ * outputs_, size_ * outputs_);
    for (Index k = 0; k < outputs_; ++k) Part(k, k) = design_.gram / ridge_;
    AddToDiagonal(mu);
    if (!InvertPositive(s_) || (design_.intercept && !FreeIntercepts())) return false;
    MirrorLower(s_);
    s_ = TimesBlocks(mu, s_);
    s_.transposeInPlace();
    s_ = TimesBlocks(-mu, s_);
    AddToDiagonal(mu);
    return true;
  }

  [[nodiscard]] MatrixXd Diagonal() const override {
    return ByEntry([&](Index k, Index l) {
      return s_.block(k * size_, l * size_, size_, size_).diagonal().eval();
    });
  }

  [[nodiscard]] MatrixXd Times(const MatrixXd& forces) const override {
    return (s_ * forces.reshaped().eval()).eval().reshaped(size_, outputs_);
  }

  [[nodiscard]] MatrixXd Columns(Index site) const override {
    return s_(Eigen::indexing::all, Eigen::seqN(site, outputs_, size_));
  }

  [[nodiscard]] MatrixXd Spread(const MatrixXd& noises) override {
    noises_ = noises;
    const MatrixXd weighted = TimesBlocks(noises, s_);
    return ByEntry([&](Index k, Index l) -> VectorXd {
      return s_.middleCols(k * size_, size_)
          .cwiseProduct(weighted.middleCols(l * size_, size_))
          .colwise()
          .sum();
    });
  }

  [[nodiscard]] Among At(const std::vector<Index>& sites) const override {
    const MatrixXd columns = s_(Eigen::indexing::all, sites);
    return {s_(sites, sites), columns.transpose() * TimesBlocks(noises_, columns)};
  }

 private:
  Eigen::Block<MatrixXd> Part(Index k, Index l) {
    return s_.block(k * size_, l * size_, size_, size_);
  }

  void AddToDiagonal(const MatrixXd& blocks) {
    for (Index entry = 0; entry < blocks.cols(); ++entry)
      Part(entry % outputs_, entry / outputs_).diagonal() += blocks.col(entry);
  }

  [[nodiscard]] MatrixXd ByEntry(const auto& column_of) const {
    MatrixXd blocks(size_, outputs_ * outputs_);
    for (Index entry = 0; entry < blocks.cols(); ++entry)
      blocks.col(entry) = column_of(entry % outputs_, entry / outputs_);
    return blocks;
  }

  // Gives each output's constant vector an infinite prior variance.
  [[nodiscard]] bool FreeIntercepts() {
    MatrixXd constants = MatrixXd::Zero(s_.rows(), outputs_);
    for (Index k = 0; k < outputs_; ++k) constants.col(k).segment(k * size_, size_).setOnes();
    MatrixXd sums = SymmetricProduct(s_, constants);
    MatrixXd totals = constants.transpose() * sums;
    if (!FactorCholesky(totals)) return false;
    SolveUpperFromRight(totals, sums);
    AddOuterProducts(s_, sums, -1);
    return true;
  }

  const Design& design_;
  Index size_;
  Index outputs_;
  double ridge_;
  MatrixXd s_;
  MatrixXd noises_;
};

}  // namespace

MatrixXd TimesBlocks(const MatrixXd& blocks, const MatrixXd& matrix) {
  const Index sites = blocks.rows();
  const Index outputs = matrix.rows() / sites;
  MatrixXd product = MatrixXd::Zero(matrix.rows(), matrix.cols());
  for (Index j = 0; j < matrix.cols(); ++j) {
    for (Index entry = 0; entry < blocks.cols(); ++entry) {
      product.col(j).segment(entry % outputs * sites, sites) +=
          blocks.col(entry).cwiseProduct(matrix.col(j).segment(entry / outputs * sites, sites));
    }
  }
  return product;
}

Design::Cost Design::CostFor(const DataSet& data, const Learner& learner, Index outputs) {
  const auto c = static_cast<double>(outputs);
  const auto points = static_cast<double>(data.size());
  const auto features = static_cast<double>(data.inputs.rows());
  if (data.is_gram || learner.kernel || (learner.penalty.none() && features > points)) {
    const double fields = c * points;
    return {true, Square(fields) * (1.5 * fields + 400 + 100 * c),
            4.0 * sizeof(double) * Square(fields)};
  }
  const double sites = points + (learner.penalty.none() ? 0 : features);
  const double weights = c * (features + 1);
  return {false, (c + 1) * sites * weights * (4 * features + 100) + 5 * std::pow(weights, 3),
          sizeof(double) * (3 * sites * features + 4 * Square(weights))};
}

Design::Design(const DataSet& data, const Learner& learner, Index output_count, int threads)
    : outputs(output_count), intercept(learner.intercept) {
  const Index points = data.size();
  if (CostFor(data, learner, outputs).by_gram) {
    gram.setZero(points, points);
    FillGram(data, learner, gram, threads);
    MirrorLower(gram);
    scale = gram.diagonal().mean();
    return;
  }
  const MatrixXd features = CentredFeatures(data, learner);
  const VectorXd variances = features.rowwise().squaredNorm() / static_cast<double>(points);
  scale = variances.sum();
  std::vector<Index> kept;  // A feature that is always 0 has no weight to find.
  for (Index k = 0; k < variances.size(); ++k) {
    if (variances(k) > 0) kept.push_back(k);
  }
  if (!learner.penalty.none()) deviations = variances(kept).cwiseSqrt();
  rows.setZero(std::ssize(kept) + (intercept ? 1 : 0), points + deviations.size());
  rows.topLeftCorner(std::ssize(kept), points) = features(kept, Eigen::indexing::all);
  if (intercept) rows.bottomLeftCorner(1, points).setOnes();
  rows.topRightCorner(deviations.size(), deviations.size()).diagonal() = deviations;
}

std::unique_ptr<SitePosterior> SitePosterior::For(const Design& design, double ridge) {
  if (design.gram.size() > 0) return std::make_unique<PosteriorByGram>(design, ridge);
  return std::make_unique<PosteriorByWeights>(design, ridge);
}

}  // namespace replicurve
