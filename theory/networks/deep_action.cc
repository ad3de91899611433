#include "theory/networks/deep_action.h"

#include <cmath>

#include "base/numbers.h"
#include "linalg/dense.h"
#include "linalg/lapack.h"

namespace replicurve {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

// In ln Q.
struct ActionAt {
  VectorXd position;
  double action = kInfinity;
  VectorXd gradient;
};

struct Action {
  [[nodiscard]] MatrixXd KernelAt(const VectorXd& position) const {
    Eigen::ArrayXd gains = position.array().exp();
    gains.tail(1) /= network.readout_precision;
    return inputs.Through(activation, gains).between;
  }

  // dS = tr((A^-1 - a a') dK) with a = A^-1 y. Each entry of K is smooth, so a central difference
  // gives dK to ten digits.
  [[nodiscard]] ActionAt At(const VectorXd& position) const {
    constexpr double kStep = 1e-5;
    MatrixXd factor = KernelAt(position);
    factor.diagonal().array() += network.temperature;
    if (!FactorCholesky(factor)) return {position};
    MatrixXd root = MatrixXd::Identity(labels.size(), labels.size());
    SolveLower(factor, root);
    MatrixXd weights = root.transpose() * root;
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

// By BFGS. Near the minimum rounding hides the action's fall, so a smaller gradient counts as well.
std::optional<Eigen::ArrayXd> MinimiseAction(const LayerKernel& inputs, const VectorXd& labels,
                                             Activation activation, const BayesianNetwork& network,
                                             const Eigen::ArrayXd& guess) {
  constexpr int kMostEvaluations = 200;
  constexpr double kTolerance = 1e-8;
  const Action action{inputs, labels, activation, network};
  const MatrixXd identity = MatrixXd::Identity(guess.size(), guess.size());
  MatrixXd inverse = identity / (network.width + static_cast<double>(labels.size()));
  ActionAt here = action.At(guess.log());
  double length = 1;
  for (int count = 0; count < kMostEvaluations && std::isfinite(here.action); ++count) {
    VectorXd step = -inverse * here.gradient;
    if (step.norm() < kTolerance) return (here.position + step).array().exp();
    step *= length / std::max(step.norm(), 1.0);
    const ActionAt there = action.At(here.position + step);
    const bool level = there.action <= here.action + 1e-9 * std::abs(here.action);
    if (!(there.action < here.action) && !(level && there.gradient.norm() < here.gradient.norm())) {
      length /= 2;
      continue;
    }
    const VectorXd change = there.gradient - here.gradient;
    if (const double curvature = step.dot(change); curvature > 0) {
      const MatrixXd projector = identity - step * change.transpose() / curvature;
      inverse = projector * inverse * projector.transpose() + step * step.transpose() / curvature;
    }
    here = there;
    length = 1;
  }
  return {};
}

}  // namespace replicurve
