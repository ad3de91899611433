// Minimises the action S of finite_width.cc over x_l = ln Q_l, by BFGS. With a = A^-1 y,
//
//   dS/dx_l = W (Q_l - 1) + tr((A^-1 - a a') dK_L/dx_l).

#include "theory/networks/deep_action.h"

#include <cmath>

#include "base/numbers.h"
#include "linalg/dense.h"
#include "linalg/lapack.h"

namespace replicurve {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

struct ActionAt {
  VectorXd position;  // ln Q
  double action = kInfinity;
  VectorXd gradient;
};

struct Action {
  [[nodiscard]] MatrixXd KernelAt(const VectorXd& position) const {
    Eigen::ArrayXd gains = position.array().exp();
    gains.tail(1) /= network.readout_precision;
    return inputs.Through(activation, gains).between;
  }

  // Each entry of K is smooth, so a central difference gives dK to ten digits.
  [[nodiscard]] ActionAt At(const VectorXd& position) const {
    constexpr double kStep = 1e-5;
    MatrixXd factor = KernelAt(position);
    factor.diagonal().array() += network.temperature;
    if (!FactorCholesky(factor)) return {position};
    MatrixXd inverse_factor = MatrixXd::Identity(labels.size(), labels.size());
    SolveLower(factor, inverse_factor);
    MatrixXd weights = inverse_factor.transpose() * inverse_factor;
    const VectorXd solved = weights * labels;
    weights -= solved * solved.transpose();
    const auto q = position.array().exp();
    ActionAt found{position,
                   network.width * (q - position.array() - 1).sum() +
                       2 * factor.diagonal().array().log().sum() + labels.dot(solved),
                   network.width * (q - 1)};
    for (Eigen::Index l = 0; l < position.size(); ++l) {
      const VectorXd step = kStep * VectorXd::Unit(position.size(), l);
      found.gradient(l) +=
          weights.cwiseProduct(KernelAt(position + step) - KernelAt(position - step)).sum() /
          (2 * kStep);
    }
    return found;
  }

  const LayerKernel& inputs;
  const VectorXd& labels;
  Activation activation;
  const BayesianNetwork& network;
};

}  // namespace

// Near the minimum rounding hides the action's fall, so a step that shrinks the gradient is taken
// too.
std::optional<Eigen::ArrayXd> MinimiseAction(const LayerKernel& inputs, const VectorXd& labels,
                                             Activation activation, const BayesianNetwork& network,
                                             const Eigen::ArrayXd& guess) {
  constexpr int kMostEvaluations = 200;
  constexpr double kTolerance = 1e-8;
  const Action action{inputs, labels, activation, network};
  const MatrixXd identity = MatrixXd::Identity(guess.size(), guess.size());
  MatrixXd inverse_hessian = identity / (network.width + static_cast<double>(labels.size()));
  ActionAt here = action.At(guess.log());
  double length = 1;
  for (int count = 0; count < kMostEvaluations && std::isfinite(here.action); ++count) {
    VectorXd step = -inverse_hessian * here.gradient;
    if (step.norm() < kTolerance) return (here.position + step).array().exp();
    step *= length / std::max(step.norm(), 1.0);
    const ActionAt there = action.At(here.position + step);
    const bool no_higher = there.action <= here.action + 1e-9 * std::abs(here.action);
    if (!(there.action < here.action) &&
        !(no_higher && there.gradient.norm() < here.gradient.norm())) {
      length /= 2;
      continue;
    }
    const VectorXd change = there.gradient - here.gradient;
    if (const double curvature = step.dot(change); curvature > 0) {
      const MatrixXd projector = identity - step * change.transpose() / curvature;
      inverse_hessian =
          projector * inverse_hessian * projector.transpose() + step * step.transpose() / curvature;
    }
    here = there;
    length = 1;
  }
  return {};
}

}  // namespace replicurve
