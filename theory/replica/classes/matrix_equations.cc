#include "theory/replica/classes/matrix_equations.h"

#include <Eigen/LU>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "base/numbers.h"
#include "linalg/lapack.h"

namespace replicurve {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

MatrixXd WithValues(const Decomposition& of, const ArrayXd& values) {
  return of.vectors * values.matrix().asDiagonal() * of.vectors.transpose();
}

// sum h(s) h(t), from the sums of h and of h^2 at each resolution. Where the partial fractions
// cancel, h(s) and h(t) are all but proportional.
double SumOfProducts(double s, double t, std::pair<double, double> at_s,
                     std::pair<double, double> at_t) {
  const double difference = s * at_s.first - t * at_t.first;
  return std::abs(difference) > 1e-5 * s * at_s.first ? difference / (s - t)
                                                      : std::sqrt(at_s.second * at_t.second);
}

}  // namespace

struct MatrixEquations::State {
  MatrixXd v;
  MatrixXd root;  // Of Q.
  MatrixXd inverse_root;
  double least_deviation;
  MatrixXd means;  // M, and beside it b if that is free.
};

struct MatrixEquations::Conjugates {
  MatrixXd v_hat;
  MatrixXd q_hat;
  MatrixXd forces;                   // n E g for each class, times its share.
  std::vector<MatrixXd> curvatures;  // Each class's part of V^.
};

MatrixEquations::MatrixEquations(const Spectrum& spectrum, VectorXd shares, bool intercept,
                                 const SoftmaxTask& task)
    : spectrum_(spectrum),
      shares_(std::move(shares)),
      task_(task),
      channel_(shares_.size()),
      size_(shares_.size() - 1),
      design_(MatrixXd::Ones(size_ + (intercept ? 1 : 0), shares_.size())) {
  design_.topRows(size_) = channel_.basis().transpose();
}

VectorXd MatrixEquations::UnknownsOf(const Solution& balanced) const {
  MatrixXd unknowns = MatrixXd::Zero(size_, 2 * size_ + design_.rows());
  unknowns.diagonal().setConstant(std::log(balanced.v));
  unknowns.diagonal(size_).setConstant(std::log(balanced.q));
  unknowns.diagonal(2 * size_).setConstant(balanced.m / std::sqrt(balanced.q));
  return unknowns.reshaped();
}

MatrixEquations::State MatrixEquations::Unpack(const VectorXd& unknowns) const {
  const MatrixXd parts = unknowns.reshaped(size_, Eigen::AutoSize);
  const Decomposition log_v = SymmetricEigen(parts.leftCols(size_));
  const Decomposition log_q = SymmetricEigen(parts.middleCols(size_, size_));
  const ArrayXd deviations = (log_q.values.array() / 2).exp();
  State state{WithValues(log_v, log_v.values.array().exp()), WithValues(log_q, deviations),
              WithValues(log_q, deviations.inverse()), deviations(0),
              parts.rightCols(design_.rows())};
  const double unit = std::exp(log_q.values.mean() / 2);
  state.means.leftCols(size_) *= unit;
  state.means.rightCols(design_.rows() - size_) *= std::hypot(1, unit);
  return state;
}

// Sobol's points would miss rare errors. So an equal part of them is tilted towards each rival, and
// all are weighted by the normal density over that mixture's. The trapezoid rule reaches far
// enough.
NormalRule MatrixEquations::TowardsForce(const State& state, Index label, NormalRule rule) const {
  if (size_ <= kMostTrapezoidDimensions) return rule;
  const MatrixXd leads = LeadsOf(label, shares_.size()) * channel_.basis();
  MatrixXd shifts = (leads * state.root).transpose();
  for (Index a = 0; a < size_; ++a) {
    const SymmetricFields fields{leads.row(a).dot(state.means * design_.col(label)),
                                 shifts.col(a).norm() / std::numbers::sqrt2};
    const double v = leads.row(a).dot(state.v * leads.row(a).transpose()) / 2;
    shifts.col(a) *= -TiltTowardsForce(fields, task_.RangeAt(v)) / fields.scatter;
  }
  const Index count = rule.weights.size();
  VectorXd parts = VectorXd::Zero(size_);
  for (Index j = 0; j < count; ++j) {
    const Index rival = j % (count / 2) * size_ / (count / 2);  // The same for opposite points.
    rule.nodes.col(j) += shifts.col(rival);
    parts(rival) += rule.weights(j);
  }
  const MatrixXd exponents =
      (rule.nodes.transpose() * shifts).rowwise() - shifts.colwise().squaredNorm() / 2;
  rule.weights.array() /= (exponents.array().exp().matrix() * parts).array();
  return rule;
}

MatrixXd MatrixEquations::Omegas(const State& state, Index label, const NormalRule& rule) const {
  return (state.root * rule.nodes).colwise() + state.means * design_.col(label);
}

MatrixEquations::Conjugates MatrixEquations::Respond(const State& state,
                                                     const NormalRule& nodes) const {
  const double by_stein = ShareByStein(task_, state.least_deviation);
  Conjugates hats{MatrixXd::Zero(size_, size_), MatrixXd::Zero(size_, size_),
                  MatrixXd(size_, shares_.size())};
  for (Index label = 0; label < shares_.size(); ++label) {
    const NormalRule rule = TowardsForce(state, label, nodes);
    const MatrixXd omegas = Omegas(state, label, rule);
    const SoftmaxChannel::Response response =
        task_.widest_margin ? channel_.RespondAtMargin(label, omegas, state.v, rule.weights)
                            : channel_.Respond(label, omegas, state.v, rule.weights);
    MatrixXd curvature = -by_stein * response.forces * rule.weights.asDiagonal() *
                         rule.nodes.transpose() * state.inverse_root;
    if (by_stein < 1) curvature += (1 - by_stein) * response.curvature;
    const double count = task_.samples * shares_(label);
    hats.v_hat += hats.curvatures.emplace_back(count * (curvature + curvature.transpose()) / 2);
    hats.q_hat += count * response.squared;
    hats.forces.col(label) = count * response.force;
  }
  return hats;
}

// Plain iteration of M = gain M^ would overshoot by the factor S^2. This is Newton's step for it
// and for E g = 0, at fixed V and Q.
MatrixXd MatrixEquations::StepOfMeans(const State& state, const Conjugates& hats,
                                      const MatrixXd& gain) const {
  const Index columns = design_.rows();
  MatrixXd miss = hats.forces * design_.transpose();
  MatrixXd slopes = MatrixXd::Zero(size_ * columns, size_ * columns);
  for (Index i = 0; i < columns; ++i) {
    auto rows = slopes.middleRows(i * size_, size_);
    for (Index j = 0; j < columns; ++j) {
      for (Index label = 0; label < shares_.size(); ++label)
        rows.middleCols(j * size_, size_) +=
            design_(i, label) * design_(j, label) * hats.curvatures[label];
    }
    if (i == size_) break;
    rows = gain * rows;
    rows.middleCols(i * size_, size_).diagonal().array() += 1;
    miss.col(i) = gain * miss.col(i) - state.means.col(i);
  }
  return slopes.partialPivLu().solve(VectorXd(miss.reshaped())).reshaped(size_, columns);
}

VectorXd MatrixEquations::Next(const VectorXd& unknowns, const NormalRule& rule) const {
  VectorXd failed = VectorXd::Constant(unknowns.size(), kNan);
  if (!(unknowns.array().abs() < 300).all()) return failed;
  const State state = Unpack(unknowns);
  Conjugates hats = Respond(state, rule);
  if (!hats.v_hat.allFinite()) return failed;

  // In the eigenbasis of V^, each direction has its own resolution t = ridge / v^.
  const Decomposition v_hat = SymmetricEigen(hats.v_hat);
  if (!(v_hat.values(0) > 0)) return failed;
  const ArrayXd t = task_.ridge / v_hat.values.array();
  std::vector<SpectralSums> sums;
  for (const double resolution : t) sums.push_back(spectrum_.Sums(resolution));
  const auto per_v_hat = [&](double SpectralSums::*sum) -> ArrayXd {
    return ArrayXd::NullaryExpr(size_, [&](Index i) { return sums[i].*sum / v_hat.values(i); });
  };
  const MatrixXd step =
      StepOfMeans(state, hats, WithValues(v_hat, per_v_hat(&SpectralSums::power_h)));
  for (Index label = 0; label < shares_.size(); ++label)
    hats.forces.col(label) -= hats.curvatures[label] * (step * design_.col(label));

  const MatrixXd inverse = v_hat.values.cwiseInverse().asDiagonal() * v_hat.vectors.transpose();
  const MatrixXd noise = inverse * hats.q_hat * inverse.transpose();
  const MatrixXd gain = inverse * hats.forces * channel_.basis();
  const MatrixXd q = MatrixXd::NullaryExpr(size_, size_, [&](Index i, Index j) {
    const SpectralSums& a = sums[i];
    const SpectralSums& b = sums[j];
    return noise(i, j) *
               SumOfProducts(t(i), t(j), {a.modes_h, a.modes_hh}, {b.modes_h, b.modes_hh}) +
           gain.row(i).dot(gain.row(j)) *
               SumOfProducts(t(i), t(j), {a.power_h, a.power_hh}, {b.power_h, b.power_hh});
  });
  if (!q.allFinite()) return failed;
  Decomposition of_q = SymmetricEigen(q);
  of_q.vectors = v_hat.vectors * of_q.vectors;
  const ArrayXd log_q = of_q.values.array().log();
  const double unit = std::exp(log_q.mean() / 2);

  MatrixXd next(size_, 2 * size_ + design_.rows());
  next << WithValues(v_hat, per_v_hat(&SpectralSums::modes_h).log()), WithValues(of_q, log_q),
      state.means + step;
  next.middleCols(2 * size_, size_) /= unit;
  next.rightCols(design_.rows() - size_) /= std::hypot(1, unit);
  return next.reshaped();
}

Solution MatrixEquations::Observe(const VectorXd& unknowns, const NormalRule& rule,
                                  Effort effort) const {
  const State state = Unpack(unknowns);
  const MatrixXd& basis = channel_.basis();
  const MatrixXd root = basis * state.root;
  const VectorXd rates = ErrorRates(basis * state.means * design_, root * root.transpose(), effort);
  Solution solution(Status::kOk);
  solution.test_error_rate = shares_.dot(rates);
  for (const double rate : rates) solution.class_recall.push_back(1 - rate);
  const auto directions = static_cast<double>(size_);
  solution.m = spectrum_.signal() == 0 ? 0 : state.means.diagonal().sum() / directions;
  solution.q = root.squaredNorm() / directions;
  solution.v = state.v.trace() / directions;
  solution.test_loss = solution.train_loss = solution.train_error_rate = 0;
  if (task_.widest_margin || effort == Effort::kRough) return solution;

  // A training point's own output ties with a rival's where the two have the same probability.
  // That is no plane in omega unless V is a number, so here the errors are counted.
  const NormalRule counted = SobolRule(size_, 1 << 13);
  for (Index label = 0; label < shares_.size(); ++label) {
    const auto trained = [&](const NormalRule& nodes) {
      const MatrixXd omegas = Omegas(state, label, nodes);
      return channel_.Score(label, channel_.Respond(label, omegas, state.v).proximal,
                            nodes.weights);
    };
    const NormalRule fine = TowardsForce(state, label, rule);
    const SoftmaxChannel::Scores scores =
        trained(size_ <= kMostTrapezoidDimensions ? counted : fine);
    solution.train_error_rate += shares_(label) * scores.error_rate;
    solution.train_loss +=
        shares_(label) * (size_ <= kMostTrapezoidDimensions ? trained(fine) : scores).loss;
    solution.test_loss +=
        shares_(label) * channel_.Score(label, Omegas(state, label, fine), fine.weights).loss;
  }
  return solution;
}

}  // namespace replicurve
