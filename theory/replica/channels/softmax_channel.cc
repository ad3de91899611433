#include "theory/replica/channels/softmax_channel.h"

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <cmath>

#include "base/numbers.h"
#include "model/labels/many_classes.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Replaces outputs by their softmax, and returns the loss.
double TakeSoftmax(Index label, VectorXd& outputs) {
  const double largest = outputs.maxCoeff();
  const double own = outputs(label) - largest;
  outputs = (outputs.array() - largest).exp();
  const double total = outputs.sum();
  outputs /= total;
  return std::log(total) - own;
}

// Newton's method on loss(omega + V g) + g' V g / 2, whose step solves (1 + J V) d = -grad loss -
// g. It needs no inverse of V. The matrices are small, so products are taken entry by entry.
class SoftmaxProximalMap {
 public:
  SoftmaxProximalMap(const MatrixXd& basis, Index label, const MatrixXd& v)
      : basis_(basis), label_(label), v_(v), reach_(basis.lazyProduct(v)) {}

  // `g` starts as a guess.
  void Solve(const VectorXd& omega, VectorXd& g) {
    constexpr int kMostSteps = 200;
    constexpr double kLastGain = 1e-9;  // Of the objective. That step is taken, and squares it.
    origin_ = basis_.lazyProduct(omega);
    double objective = Evaluate(g);
    for (int i = 0; i < kMostSteps; ++i) {
      mean_ = basis_.transpose().lazyProduct(p_);
      weighted_ = p_.asDiagonal() * basis_;
      hessian_ = basis_.transpose().lazyProduct(weighted_) - mean_.lazyProduct(mean_.transpose());
      stiffness_.compute(MatrixXd::Identity(v_.rows(), v_.rows()) + hessian_.lazyProduct(v_));
      miss_ = basis_.row(label_).transpose() - mean_ - g;
      step_ = stiffness_.solve(miss_);
      const double gain = miss_.dot(v_.lazyProduct(step_));
      trial_ = g + step_;
      if (gain <= kLastGain * (objective + kLastGain)) return g.swap(trial_);
      double length = 1;
      double next = Evaluate(trial_);
      while (!(next <= objective - 0.1 * length * gain + 4 * kEpsilon) && length > 1e-15) {
        length /= 2;
        trial_ = g + length * step_;
        next = Evaluate(trial_);
      }
      g.swap(trial_);
      objective = next;
    }
    g.setConstant(kNan);
  }

  // At the last solution.
  [[nodiscard]] MatrixXd Curvature() const { return stiffness_.solve(hessian_); }

 private:
  // Also sets the probabilities.
  double Evaluate(const VectorXd& g) {
    p_ = origin_ + reach_.lazyProduct(g);
    return TakeSoftmax(label_, p_) + g.dot(v_.lazyProduct(g)) / 2;
  }

  const MatrixXd& basis_;
  Index label_;
  const MatrixXd& v_;
  MatrixXd reach_;  // The change of the K outputs for a force.

  // Kept between calls, to spare allocations.
  VectorXd origin_, p_, mean_, miss_, step_, trial_;
  MatrixXd weighted_, hessian_;
  Eigen::PartialPivLU<MatrixXd> stiffness_;
};

// The least g' V g with leads (omega + V g) >= 1 has g = leads' alpha for some alpha >= 0. Murty's
// method exchanges the first constraint that is wrongly active or idle, until none is.
VectorXd MultipliersAtMargin(const MatrixXd& coupling, const VectorXd& shortfall) {
  constexpr int kMostExchanges = 1000;
  using Small = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor,
                              kMostUnequalClasses, kMostUnequalClasses>;
  VectorXd active = (shortfall.array() > 0).cast<double>();
  if (active.isZero()) return active;
  const double rounding = 1e-12 * shortfall.maxCoeff();
  for (int i = 0; i < kMostExchanges; ++i) {
    Small system = active.asDiagonal() * coupling * active.asDiagonal();
    system.diagonal() = coupling.diagonal();
    VectorXd alpha = system.llt().solve(active.cwiseProduct(shortfall));
    const auto is_right = [&](Index k) {
      return (active(k) > 0 ? alpha(k) * coupling(k, k)
                            : coupling.col(k).dot(alpha) - shortfall(k)) >= -rounding;
    };
    Index k = 0;
    while (k < alpha.size() && is_right(k)) ++k;
    if (k == alpha.size()) return alpha;
    active(k) = 1 - active(k);
  }
  return VectorXd::Constant(shortfall.size(), kNan);
}

VectorXd OrEqual(const VectorXd& weights, Index count) {
  return weights.size() > 0 ? weights : VectorXd::Constant(count, 1 / static_cast<double>(count));
}

// Fills in what follows from the forces.
void AverageForces(const MatrixXd& omegas, const MatrixXd& v, const VectorXd& weights,
                   SoftmaxChannel::Response& response) {
  const MatrixXd weighted = response.forces * weights.asDiagonal();
  response.force = weighted.rowwise().sum();
  response.squared = weighted.lazyProduct(response.forces.transpose());
  response.proximal = omegas + v.lazyProduct(response.forces);
}

}  // namespace

SoftmaxChannel::SoftmaxChannel(Index classes) : basis_(HelmertBasis(classes)) {}

SoftmaxChannel::Response SoftmaxChannel::Respond(Index label, const MatrixXd& omegas,
                                                 const MatrixXd& v, const VectorXd& weights) const {
  const Index size = omegas.rows();
  const VectorXd shares = OrEqual(weights, omegas.cols());
  SoftmaxProximalMap map(basis_, label, v);
  VectorXd central = VectorXd::Zero(size);
  map.Solve(omegas.rowwise().mean(), central);

  Response response{.curvature = MatrixXd::Zero(size, size), .forces = omegas};
  VectorXd g;
  for (Index j = 0; j < omegas.cols(); ++j) {
    g = central;
    map.Solve(omegas.col(j), g);
    response.forces.col(j) = g;
    const MatrixXd curvature = map.Curvature();
    response.curvature += shares(j) * curvature;
    response.curvature_squared += shares(j) * curvature.squaredNorm();
  }
  AverageForces(omegas, v, shares, response);
  return response;
}

SoftmaxChannel::Response SoftmaxChannel::RespondAtMargin(Index label, const MatrixXd& omegas,
                                                         const MatrixXd& v,
                                                         const VectorXd& weights) const {
  const MatrixXd leads = LeadsOf(label, basis_.rows()) * basis_;
  const MatrixXd coupling = leads * v * leads.transpose();
  MatrixXd multipliers = 1 - (leads * omegas).array();
  for (auto column : multipliers.colwise()) column = MultipliersAtMargin(coupling, column);
  Response response{.forces = leads.transpose() * multipliers};
  AverageForces(omegas, v, weights, response);
  return response;
}

SoftmaxChannel::Scores SoftmaxChannel::Score(Index label, const MatrixXd& outputs,
                                             const VectorXd& weights) const {
  const VectorXd shares = OrEqual(weights, outputs.cols());
  Scores scores;
  VectorXd p;
  for (Index j = 0; j < outputs.cols(); ++j) {
    p = basis_.lazyProduct(outputs.col(j));
    if (p(label) < p.maxCoeff()) scores.error_rate += shares(j);
    scores.loss += shares(j) * TakeSoftmax(label, p);
    p(label) -= 1;
    scores.brier += shares(j) * p.squaredNorm();
  }
  return scores;
}

}  // namespace replicurve
