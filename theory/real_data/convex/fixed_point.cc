#include "theory/real_data/convex/fixed_point.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/numbers.h"
#include "linalg/lapack.h"
#include "theory/numerics/anderson.h"

namespace replicurve {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// A site on a kink would have an infinite curvature, and one on a flat piece none. So D v stays
// this far below 1, and a v this far above 0.
constexpr double kSoftening = 1e-4;
constexpr double kLeastCurvature = 1e-8;

// Applies a function to the eigenvalues of each symmetric block.
MatrixXd OfBlocks(const MatrixXd& blocks, Index outputs,
                  const std::function<double(double)>& function) {
  if (outputs == 1) return blocks.unaryExpr(function);
  if (!blocks.allFinite()) return blocks;
  MatrixXd images(blocks.rows(), blocks.cols());
  for (Index i = 0; i < blocks.rows(); ++i) {
    const auto [values, vectors] = SymmetricEigen(blocks.row(i).reshaped(outputs, outputs));
    const MatrixXd scaled = vectors * values.unaryExpr(function).asDiagonal();
    images.row(i) = scaled.lazyProduct(vectors.transpose()).eval().reshaped();
  }
  return images;
}

// One pass over the equations. The size of a block is known to the compiler for one output.
template <int kSize>
class CavitySweep {
 public:
  using Law = FieldLaw<kSize>;
  using Block = Law::Block;
  using Vector = Law::Vector;

  explicit CavitySweep(const CavityProblem& problem)
      : problem_(problem), outputs_(problem.design.outputs) {}

  // Replaces the state by what these fields lead to, with a share `memory` of its terms kept. False
  // on a numerical failure.
  bool operator()(const CavityFields& fields, double memory, FixedPoint& state) const {
    SiteTerms terms = TermsOf(fields);
    if (memory > 0) {
      for (const auto term : {&SiteTerms::curvature, &SiteTerms::force, &SiteTerms::noise})
        terms.*term += memory * (state.terms.*term - terms.*term);
    }
    state.terms = std::move(terms);
    const auto& [a, b, c, scatter] = state.terms;
    if (!std::isfinite(a.sum() + b.sum() + c.sum()) || !state.posterior->Factor(a)) return false;
    MatrixXd response = state.posterior->Diagonal();
    MatrixXd mean = state.posterior->Times(b);
    MatrixXd covariance = state.posterior->Spread(c);
    // A row of zeros has no response at all, and v needs a logarithm.
    const double least = 1e-12 * response.col(0).mean();
    for (Index i = 0; i < mean.rows(); ++i) {
      const Law cavity = Law{mean.row(i).transpose(), At(covariance, i), At(response, i)}.Without(
          At(a, i), b.row(i).transpose(), At(c, i));
      mean.row(i) = cavity.mean;
      Store(cavity.covariance, covariance, i);
      Store(cavity.response + least * Identity(), response, i);
    }
    const auto root = [](double variance) { return std::sqrt(std::max(variance, 0.0)); };
    state.fields = {std::move(mean), OfBlocks(covariance, outputs_, root), std::move(response)};
    if (problem_.chance == 1) state.fields.root.setZero();  // There is only one training set.
    return true;
  }

 private:
  [[nodiscard]] Block Identity() const { return Block::Identity(outputs_, outputs_); }

  [[nodiscard]] Block At(const MatrixXd& blocks, Index i) const {
    return blocks.row(i).reshaped(outputs_, outputs_);
  }

  static void Store(const Block& block, MatrixXd& blocks, Index i) {
    const Block symmetric = (block + block.transpose()) / 2;
    blocks.row(i) = symmetric.reshaped().transpose();
  }

  [[nodiscard]] SiteTerms TermsOf(const CavityFields& fields) const {
    const SiteResponses responses = problem_.losses.Respond(fields);
    SiteTerms terms{responses.curvature, responses.force, responses.squared,
                    responses.curvature_squared};
    for (Index i = 0; i < terms.force.rows(); ++i) {
      const double f = i < problem_.points ? problem_.chance : 1;
      const Vector m = fields.mean.row(i).transpose();
      const Block v = At(fields.response, i);
      const Vector g = f * responses.force.row(i).transpose();
      const Block d = f * (1 - kSoftening) * At(responses.curvature, i);
      const Block q = (Identity() - d * v).inverse();
      const Block a = q * d + kLeastCurvature / v.trace() * Identity();
      const Block shared = d * At(fields.root, i);
      const Block unexplained =
          f * At(responses.squared, i) - g * g.transpose() - shared * shared.transpose();
      Store(a, terms.curvature, i);
      terms.force.row(i) = q * g + a * m;
      Store(q * unexplained * q.transpose(), terms.noise, i);
      terms.scatter(i) =
          f * (responses.curvature_squared(i) - f * responses.curvature.row(i).squaredNorm());
    }
    return terms;
  }

  const CavityProblem& problem_;
  Index outputs_;
};

// The iteration runs on m, sigma and ln v. Any combination of these is a valid field again.
VectorXd Packed(const CavityFields& fields) {
  const auto log = [](double v) { return std::log(v); };
  VectorXd x(fields.mean.size() + 2 * fields.root.size());
  x << fields.mean.reshaped(), fields.root.reshaped(),
      OfBlocks(fields.response, fields.mean.cols(), log).reshaped();
  return x;
}

CavityFields Unpacked(const VectorXd& x, Index outputs) {
  const Index blocks = outputs * outputs;
  const Index sites = x.size() / (outputs + 2 * blocks);
  const Eigen::Map<const MatrixXd> columns(x.data(), sites, outputs + 2 * blocks);
  return {columns.leftCols(outputs), columns.middleCols(outputs, blocks),
          OfBlocks(columns.rightCols(blocks), outputs, [](double v) { return std::exp(v); })};
}

// They make the norm of a change its root mean square over the sites, relative to the spread of the
// points' fields or to their residuals. That of ln v matters less.
VectorXd ChangeWeights(const CavityProblem& problem, const CavityFields& fields) {
  constexpr double kOfResponse = 0.2;
  const Index points = problem.points;
  const Index outputs = fields.mean.cols();
  const Index blocks = fields.root.cols();
  const MatrixXd means = fields.mean.topRows(points);
  const ArrayXd variances = fields.root.rowwise().squaredNorm();
  const double spread = (means.rowwise() - means.colwise().mean()).squaredNorm() +
                        variances.head(points).sum() + 1e-20 * means.squaredNorm();
  const double scale =
      std::min(spread / static_cast<double>(points), problem.losses.SquaredScale(fields));
  MatrixXd weights(variances.size(), outputs + 2 * blocks);
  weights.leftCols(outputs + blocks).colwise() = (variances + scale + 1e-300).rsqrt().matrix();
  weights.rightCols(blocks).setConstant(kOfResponse / std::sqrt(outputs));
  return weights.reshaped() / std::sqrt(variances.size());
}

bool SweepOnce(const CavityProblem& problem, const CavityFields& fields, double memory,
               FixedPoint& state) {
  problem.stop_point();
  return problem.design.outputs == 1 ? CavitySweep<1>(problem)(fields, memory, state)
                                     : CavitySweep<Eigen::Dynamic>(problem)(fields, memory, state);
}

// Ends an iteration whose changes have stopped shrinking.
class SweepPatience {
 public:
  [[nodiscard]] bool Lasts(double change) {
    constexpr int kMostCavitySweeps = 150;
    constexpr int kMostIdleSweeps = 15;
    idle_ = change < 0.98 * least_ ? 0 : idle_ + 1;
    least_ = std::min(least_, change);
    return ++sweeps_ < kMostCavitySweeps && idle_ < kMostIdleSweeps;
  }

 private:
  int sweeps_ = 0;
  int idle_ = 0;
  double least_ = kInfinity;
};

// It mostly takes about six sweeps.
bool SettleAccelerated(const CavityProblem& problem, const CavityFields& start, double tolerance,
                       FixedPoint& state) {
  constexpr int kDepth = 6;
  constexpr double kLongestStep = 0.8;
  constexpr double kShortestStep = 0.2;
  constexpr double kNearlyLinear = 0.3;  // Larger changes teach nothing of the next ones.
  Anderson anderson(kDepth);
  SweepPatience patience;
  VectorXd x = Packed(start);
  double step = kLongestStep;
  double last = kInfinity;
  while (SweepOnce(problem, Unpacked(x, problem.design.outputs), 0, state)) {
    const VectorXd residual = Packed(state.fields) - x;
    const VectorXd weights = ChangeWeights(problem, state.fields);
    const double change = weights.cwiseProduct(residual).norm();
    if (change <= tolerance) return true;
    if (!std::isfinite(change) || !patience.Lasts(change)) break;
    if (change > 1.5 * last || change > kNearlyLinear) anderson.Forget();
    step = std::clamp(step * (change > last ? 0.7 : 1.1), kShortestStep, kLongestStep);
    last = change;
    x = anderson.Next(x, residual, weights, step);
  }
  return false;
}

// Sites that hop on and off a kink together, as the weights of correlated features do, settle if
// their terms are damped instead of their fields.
bool SettleDamped(const CavityProblem& problem, CavityFields fields, double tolerance,
                  FixedPoint& state) {
  constexpr double kMemory = 0.5;
  SweepPatience patience;
  for (double memory = 0; SweepOnce(problem, fields, memory, state); memory = kMemory) {
    const double change = ChangeWeights(problem, state.fields)
                              .cwiseProduct(Packed(state.fields) - Packed(fields))
                              .norm();
    if (change <= (1 - kMemory) * tolerance) return true;
    if (!std::isfinite(change) || !patience.Lasts(change)) break;
    fields = state.fields;
  }
  return false;
}

}  // namespace

std::optional<FixedPoint> FindFixedPoint(const CavityProblem& problem, const CavityFields& start,
                                         double tolerance) {
  FixedPoint state{SitePosterior::For(problem.design, problem.ridge)};
  if (SettleAccelerated(problem, start, tolerance, state) ||
      SettleDamped(problem, start, tolerance, state))
    return state;
  return {};
}

}  // namespace replicurve
