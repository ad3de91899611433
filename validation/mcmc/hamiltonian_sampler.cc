#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "linalg/dense.h"
#include "linalg/lapack.h"
#include "validation/mcmc/samplers.h"

namespace replicurve {
namespace {

using Eigen::Index;

using Eigen::MatrixXd;
using Eigen::VectorXd;

// L, with L L' the objective's curvature over the temperature. A kink has no curvature of its own,
// so each is averaged over the range that the outputs explore, which is found self-consistently.
MatrixXd PrecisionFactor(const Objective& objective, double temperature, const VectorXd& mode) {
  const VectorXd arguments = objective.Arguments(mode);
  double range = std::sqrt(temperature);
  MatrixXd factor;
  for (int round = 0; round < 4; ++round) {
    const VectorXd curvatures = VectorXd::NullaryExpr(arguments.size(), [&](Index i) {
      const double u = arguments(i);
      return (objective.Term(i, u + range).slope - objective.Term(i, u - range).slope) /
             (2 * range);
    });
    factor = (objective.ridge / temperature).asDiagonal();
    AddOuterProducts(factor,
                     objective.inputs * (curvatures / temperature).cwiseSqrt().asDiagonal());
    if (!FactorCholesky(factor))
      throw std::runtime_error("the posterior is too flat to sample; raise the ridge");
    if (objective.loss.pieces().size() == 1) break;
    MatrixXd some = objective.inputs.leftCols(std::min<Index>(arguments.size(), 32));
    SolveLower(factor, some);
    range = std::sqrt(3 * some.squaredNorm() / static_cast<double>(some.cols()));
  }
  return factor;
}

class Hamiltonian {
 public:
  Hamiltonian(const Objective& objective, double temperature, const VectorXd& mode)
      : objective_(objective),
        temperature_(temperature),
        mode_(mode),
        factor_(PrecisionFactor(objective, temperature, mode)) {}

  void operator()(VectorXd& weights, RandomStream& random, bool tuning) {
    VectorXd momentum = random.NormalMatrix(weights.size(), 1);
    if (objective_.loss.pieces().size() == 1) {
      weights = mode_ + Velocity(momentum);
      return;
    }
    // A quarter period of the approximation gives an independent draw.
    constexpr double kMostSteps = 200;
    const double step = step_ * (0.7 + 0.6 * random.Uniform());
    const auto steps =
        static_cast<int>(std::min(std::ceil(std::numbers::pi / 2 / step), kMostSteps));
    VectorXd position = weights;
    const double before = Energy(position) + momentum.squaredNorm() / 2;
    for (int i = 0; i < steps; ++i) {
      position += step / 2 * Velocity(momentum);
      momentum -= step * Gradient(position);
      position += step / 2 * Velocity(momentum);
    }
    const double change = Energy(position) + momentum.squaredNorm() / 2 - before;
    const double acceptance = std::isnan(change) ? 0 : std::min(std::exp(-change), 1.0);
    if (random.Uniform() < acceptance) weights = position;
    if (tuning) step_ = std::min(step_ * std::exp((acceptance - 0.8) / 2), 1.0);
  }

 private:
  [[nodiscard]] VectorXd Velocity(const VectorXd& momentum) const {
    VectorXd velocity = momentum;
    SolveUpper(factor_, velocity);
    return velocity;
  }

  [[nodiscard]] double Energy(const VectorXd& weights) const {
    return (objective_.TotalLoss(objective_.Arguments(weights)) + objective_.Penalty(weights)) /
           temperature_;
  }

  [[nodiscard]] VectorXd Gradient(const VectorXd& weights) const {
    VectorXd slopes = objective_.Arguments(weights);
    for (Index i = 0; i < slopes.size(); ++i) slopes(i) = objective_.Term(i, slopes(i)).slope;
    VectorXd gradient = objective_.inputs * objective_.signs.cwiseProduct(slopes) +
                        objective_.ridge.cwiseProduct(weights);
    gradient /= temperature_;
    SolveLower(factor_, gradient);
    return gradient;
  }

  const Objective& objective_;
  double temperature_;
  VectorXd mode_;
  MatrixXd factor_;
  double step_ = 0.2;
};

}  // namespace

Sampler HamiltonianSampler(const Objective& objective, double temperature, const VectorXd& mode) {
  return Hamiltonian(objective, temperature, mode);
}

}  // namespace replicurve
