#pragma once

#include <functional>

#include "validation/data/random_stream.h"
#include "validation/optimise/objective.h"

// Markov chains for the weight exp(-objective / temperature).
namespace replicurve {

// Moves the weights on by one draw. While `tuning`, it may adapt itself.
using Sampler = std::function<void(Eigen::VectorXd& weights, RandomStream& random, bool tuning)>;

// For a convex loss: Hamiltonian Monte Carlo, in coordinates that whiten the Gaussian approximation
// at the mode. For a quadratic loss that approximation is exact, and so is each draw.
[[nodiscard]] Sampler HamiltonianSampler(const Objective& objective, double temperature,
                                         const Eigen::VectorXd& mode);

// For a loss that is constant but for a step at 0, or the constraint u >= 0. Under the Gaussian
// prior alone trajectories are ellipses, and at each point's hyperplane they reflect or refract
// (Pakman and Paninski). They are followed exactly, so no draw is rejected.
[[nodiscard]] Sampler BilliardSampler(const Objective& objective, double temperature);

}  // namespace replicurve
