#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/numbers.h"
#include "validation/mcmc/samplers.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Advances a harmonic oscillator.
void Rotate(VectorXd& position, VectorXd& velocity, double time) {
  const double cosine = std::cos(time);
  const double sine = std::sin(time);
  for (Index i = 0; i < position.size(); ++i) {
    std::tie(position(i), velocity(i)) = std::pair(cosine * position(i) + sine * velocity(i),
                                                   cosine * velocity(i) - sine * position(i));
  }
}

class Billiard {
 public:
  Billiard(const Objective& objective, double temperature)
      : deviations_((temperature / objective.ridge.array()).sqrt()),
        normals_(deviations_.asDiagonal() * objective.inputs * objective.signs.asDiagonal()),
        step_(objective.loss.convex()
                  ? kInfinity
                  : (objective.loss(-1).value - objective.loss(1).value) / temperature),
        point_weights_(objective.point_weights) {
    normals_.colwise().normalize();
    cosines_ = normals_.transpose() * normals_;
  }

  void operator()(VectorXd& weights, RandomStream& random, bool /*tuning*/) const {
    VectorXd position = weights.cwiseQuotient(deviations_);
    VectorXd velocity = random.NormalMatrix(position.size(), 1);
    VectorXd heights = normals_.transpose() * position;
    VectorXd speeds = normals_.transpose() * velocity;
    VectorXd sides = (heights.array() < 0).select(-1, VectorXd::Ones(heights.size()));
    // Within a quarter period, a wall is hit when tan(time) = -height / speed.
    for (double left = std::numbers::pi / 2 * (1 - random.Uniform() / 2); left > 0;) {
      Index wall = 0;
      const double tangent = (sides.array() * speeds.array() < 0)
                                 .select(-heights.array() / speeds.array(), kInfinity)
                                 .minCoeff(&wall);
      const double time = std::min(std::atan(std::max(tangent, 0.0)), left);
      Rotate(position, velocity, time);
      Rotate(heights, speeds, time);
      left -= time;
      if (left <= 0) break;
      const double weight = point_weights_.size() == 0 ? 1 : point_weights_(wall);
      const double beyond =
          Square(speeds(wall)) - (weight > 0 ? 2 * sides(wall) * weight * step_ : 0);
      if (beyond > 0) sides(wall) = -sides(wall);
      const double kick =
          (beyond > 0 ? std::copysign(std::sqrt(beyond), speeds(wall)) : -speeds(wall)) -
          speeds(wall);
      velocity += kick * normals_.col(wall);
      speeds += kick * cosines_.col(wall);
    }
    weights = position.cwiseProduct(deviations_);
  }

 private:
  VectorXd deviations_;  // Of the prior. In these units the prior is standard normal.
  MatrixXd normals_;
  MatrixXd cosines_;
  double step_;  // The energy of a wrong point, over the temperature.
  VectorXd point_weights_;
};

}  // namespace

Sampler BilliardSampler(const Objective& objective, double temperature) {
  return Billiard(objective, temperature);
}

}  // namespace replicurve
