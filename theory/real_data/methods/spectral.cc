#include "theory/real_data/methods/spectral.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/gsl.h"
#include "base/numbers.h"
#include "theory/numerics/scan.h"
#include "theory/real_data/methods/band_resolvent.h"

namespace replicurve {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;

// Error rates need the variance of each output, but the method gives only their sum at a point.
// That variance comes from the residuals of the point's neighbours, which are taken to be
// multinomial. Their class shares p are a mixture of the point's own prediction and the pool's
// mean, so the sum goes as 1 - sum p^2 and is split as p. The weight of the mixture was fitted to
// Fashion-MNIST.
MatrixXd ShareAmongClasses(const ArrayXd& totals, const MatrixXd& labels, const MatrixXd& residuals,
                           bool few_features) {
  const double resemblance = few_features ? 0.5 : 0.8;
  const bool binary = labels.cols() == 1;
  const auto as_shares = [binary](const MatrixXd& outputs) {
    Eigen::ArrayXXd shares(outputs.rows(), binary ? 2 : outputs.cols());
    if (binary)
      shares << 1 + outputs.array(), 1 - outputs.array();
    else
      shares = outputs;
    shares = shares.max(1e-9);
    return (shares.colwise() / shares.rowwise().sum().eval()).eval();
  };
  const Eigen::ArrayXXd shares = (resemblance * as_shares(labels - residuals)).rowwise() +
                                 (1 - resemblance) * as_shares(labels.colwise().mean()).row(0);
  ArrayXd weighted = totals * (1 - shares.square().rowwise().sum());
  if (weighted.sum() > 0) weighted *= totals.sum() / weighted.sum();
  return binary ? MatrixXd(weighted) : MatrixXd(shares.colwise() * weighted);
}

// In the basis's own coordinates G = Q (T + mu)^-1 Q' + P / mu, where P projects on the null space.
class SpectralResponse final : public PoolResponse {
 public:
  SpectralResponse(const PoolBasis& basis, double mu)
      : basis_(basis), mu_(mu), roots_(basis.counts.sqrt()) {}

  [[nodiscard]] MatrixXd Columns(const Points& points) const override {
    const MatrixXd rows = basis_.q(points, Eigen::indexing::all);
    Points all(basis_.q.rows());
    std::iota(all.begin(), all.end(), 0);
    MatrixXd columns = basis_.q * TimesResolvent(rows, basis_.t, mu_).transpose();
    if (basis_.nullity() > 0)
      columns += NullProjector(all, points, basis_.q * rows.transpose()) / mu_;
    return roots_.asDiagonal() * columns * roots_(points).asDiagonal();
  }

  [[nodiscard]] Index ColumnCost() const override { return basis_.q.size(); }

  [[nodiscard]] Block Among(const Points& points) const override {
    const MatrixXd rows = basis_.q(points, Eigen::indexing::all);
    const MatrixXd solved = TimesResolvent(rows, basis_.t, mu_);
    MatrixXd inverse = solved * rows.transpose();
    MatrixXd square = solved * solved.transpose();
    if (basis_.nullity() > 0) {
      const MatrixXd projector = NullProjector(points, points, rows * rows.transpose());
      inverse += projector / mu_;
      square += projector / (mu_ * mu_);
    }
    const MatrixXd scales = roots_(points) * roots_(points).transpose();
    const double noise = noises(0) * basis_.counts(0);  // The same for all, in these coordinates.
    return {inverse.cwiseProduct(scales), noise * square.cwiseProduct(scales)};
  }

 private:
  // A block of P, given that of Q Q'.
  [[nodiscard]] MatrixXd NullProjector(const Points& rows, const Points& columns,
                                       const MatrixXd& inside) const {
    const double constant = basis_.constants / basis_.counts.sum();
    return MatrixXd::NullaryExpr(inside.rows(), inside.cols(), [&](Index a, Index b) {
      const Index i = rows[a];
      const Index j = columns[b];
      if (basis_.outside(i) == 0 || basis_.outside(j) == 0) return 0.0;
      return i == j ? basis_.outside(i) : -inside(a, b) - constant * roots_(i) * roots_(j);
    });
  }

  const PoolBasis& basis_;
  double mu_;
  Eigen::VectorXd roots_;
};

}  // namespace

double FiniteRidge(const PoolBasis& basis, double ridge) {
  return std::clamp(ridge, 1e-20 * std::max(basis.eigenvalues.minCoeff(), basis.finest_ridge),
                    1e12);
}

double PoolRidge(const PoolBasis& basis, double samples, double ridge) {
  if (samples >= basis.size()) return ridge;
  const auto s = basis.eigenvalues.array();
  const auto excess = [&](double log_mu) {
    const double mu = std::exp(log_mu);
    // Near the rank, count what is missing from it, which keeps its digits.
    const double learned = 2 * samples > basis.rank()
                               ? basis.rank() - samples - ((mu - ridge) / (s + mu)).sum()
                               : basis.constants - samples + ((s + ridge) / (s + mu)).sum();
    return learned + basis.nullity() * ridge / mu;
  };
  const double most = 2 * basis.size() * (1 + ridge) / (samples - basis.constants);
  return std::exp(FindRoot(excess, std::log(ridge) - 1, std::log(most), kLogTolerance));
}

Status StatusAt(const PoolBasis& basis, double samples, double ridge, double distinct) {
  if (basis.finest_ridge > 0 &&
      !(PoolRidge(basis, samples, FiniteRidge(basis, ridge)) >= basis.finest_ridge))
    return Status::kOutOfRange;
  return ridge == 0 && samples == basis.rank() && samples < distinct ? Status::kDiverges
                                                                     : Status::kOk;
}

double PoolDimension(const PoolBasis& basis, double mu) {
  const auto s = basis.eigenvalues.array();
  return basis.constants + (s / (s + mu)).sum();
}

std::vector<double> RidgePath(const PoolBasis& basis) {
  constexpr double kBeyond = 300;
  constexpr double kFactor = 1.5;
  const double least = std::max(basis.eigenvalues.minCoeff() / kBeyond, basis.finest_ridge);
  std::vector<double> path = {FiniteRidge(basis, kInfinity), kBeyond};
  while (path.back() / kFactor > least) path.push_back(path.back() / kFactor);
  if (basis.finest_ridge == 0) path.push_back(FiniteRidge(basis, 0));
  return path;
}

LeaveOneOut::LeaveOneOut(const PoolBasis& basis, double mu) : basis_(basis), mu_(mu) {
  Resolvent g{basis.outside / mu, basis.outside / mu / mu, basis.labels_outside / mu};
  AddResolvent(basis.q, basis.t, mu, basis.labels_inside, g);
  diagonal_ = std::move(g.diagonal);
  couplings_ = (g.of_square / diagonal_.square() - 1).max(0);
  residuals_ = std::move(g.product);
  residuals_.array().colwise() /= diagonal_;
  mse_ = residuals_.squaredNorm() / basis.size();
}

double LeaveOneOut::DimensionSlope() const {
  const auto s = basis_.eigenvalues.array();
  const double trace_of_square =
      (s + mu_).square().inverse().sum() + basis_.nullity() / (mu_ * mu_);
  return (s / (s + mu_).square()).sum() / (dimension() * resolution() * trace_of_square);
}

double LeaveOneOut::Bias() const {
  return std::max(mse_ / (1 + coupling()), (squared_errors() / (1 + couplings_)).mean());
}

// (n / N) d mu / d ridge, the pool's form of 1 / (1 - gamma).
double LeaveOneOut::Amplification(double samples, double ridge) const {
  const auto s = basis_.eigenvalues.array();
  const double slope =
      ((s + ridge) / (s + mu_).square()).sum() + basis_.nullity() * ridge / (mu_ * mu_);
  return samples / basis_.size() * diagonal_.sum() / slope;
}

// The variance at point i is w_i times this. In the cavity method's series e = r^2 + W r^2 + ...,
// that keeps each point's own coupling in the first order, and sums the higher orders as for
// Gaussian data.
double LeaveOneOut::VariancePerCoupling(double samples, double ridge) const {
  return (basis_.size() / samples - 1) * mse_ * Amplification(samples, ridge);
}

double LeaveOneOut::TestMse(double samples, double ridge) const {
  return mse_ + coupling() * VariancePerCoupling(samples, ridge);
}

double LeaveOneOut::GaussianMse(double samples, double ridge) const {
  return Amplification(samples, ridge) *
         ((diagonal_ / diagonal_.mean()).square() * squared_errors()).sum() / basis_.counts.sum();
}

HeldOut LeaveOneOut::Predict(const DataSet& data, double samples, double ridge,
                             Index stride) const {
  HeldOut held_out;
  for (Index i = 0; i < diagonal_.size(); i += stride) {
    held_out.rows.push_back(i);
    held_out.exposures.push_back({ridge / (ridge + std::max(1 / diagonal_(i) - mu_, 0.0))});
  }
  const std::vector<Index>& points = held_out.rows;
  held_out.counts = basis_.counts(points);
  held_out.residuals =
      residuals_(points, Eigen::indexing::all).array().colwise() / held_out.counts.sqrt();
  const ArrayXd totals = couplings_(points) * VariancePerCoupling(samples, ridge) / held_out.counts;
  if (data.classifies()) {
    const bool few_features = 4 * basis_.nullity() > basis_.size();
    held_out.variances = ShareAmongClasses(totals, data.labels(points, Eigen::indexing::all),
                                           held_out.residuals, few_features);
  } else {
    held_out.variances = totals;
  }
  return held_out;
}

std::unique_ptr<PoolResponse> LeaveOneOut::ResponseAt(double samples, double ridge) const {
  auto response = std::make_unique<SpectralResponse>(basis_, mu_);
  response->ridges = mu_ / basis_.counts;
  response->diagonal = diagonal_ * basis_.counts;
  response->noises = VariancePerCoupling(samples, ridge) / basis_.counts;
  response->scatters.setConstant(diagonal_.size(), basis_.size() / samples - 1);
  return response;
}

}  // namespace replicurve
