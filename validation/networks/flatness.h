#pragma once

#include "validation/networks/trainer.h"

namespace replicurve {

// The Hessian of the mean loss, without weight decay or dropout, times a unit vector.
[[nodiscard]] Eigen::VectorXd HessianProduct(const NetworkShape& shape,
                                             const Eigen::VectorXd& parameters, Criterion criterion,
                                             const Examples& examples,
                                             const Eigen::VectorXd& direction);

struct Flatness {
  double top_eigenvalue;  // NaN if Lanczos' method does not converge.
  double trace;           // By 30 random probes.
  double ball_loss;       // The mean over 30 random points of the ball.
};

// On the first 2000 examples. The ball's radius is `radius` times the parameters' length.
[[nodiscard]] Flatness MeasureFlatness(const NetworkShape& shape, const Eigen::VectorXd& parameters,
                                       const Training& training, const Examples& examples,
                                       double radius, RandomStream& random,
                                       const StopPoint& stop_point);

}  // namespace replicurve
