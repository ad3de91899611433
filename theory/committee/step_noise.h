#pragma once

#include <Eigen/Core>
#include <span>

namespace replicurve {

struct UnitPair {
  int i;
  int k;
};

// The error f - y = sum_l u_l g(field_l) - noise, for Gaussian fields and g(x) = erf(x / sqrt(2
// s)).
struct CommitteeError {
  const Eigen::MatrixXd& covariance;
  const Eigen::VectorXd& u;
  double s;
  double noise;  // Its variance.
};

// Writes u_i u_k E g'_i g'_k (f - y)^2 for each pair. That takes an arcsine for every two units,
// and nearly all of the theory's time.
void FindStepNoise(const CommitteeError& error, std::span<const UnitPair> pairs, int threads,
                   double* found);

}  // namespace replicurve
