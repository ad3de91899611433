#pragma once

#include <Eigen/Core>

#include "replicurve/label_law.h"

// The K outputs of a student on a new point, and how often the wrong one is the largest.
namespace replicurve {

// Where the classes can be permuted, let the first be the true one. Up to a common shift,
//
//   omega = signal z + scatter xi,      xi standard normal in K dimensions.
//
// For a mixture z is (1, 0, ..., 0). For the argmax teacher it is standard normal, given that z_1
// is the largest.
struct SymmetricFields {
  double signal = 0;
  double scatter = 1;
};

// The chance that omega_1 + lead is not the largest output, to about ten digits. A training point
// has the lead v under both losses: its own output ties with another where omega_1 + v does.
[[nodiscard]] double ErrorRate(const ManyClasses& classes, SymmetricFields fields, double lead = 0);

// How hard a solver works. A search compares many rough values, which are smooth in the parameters.
enum class Effort { kRough, kFull };

// For any Gaussian outputs: the chance of an error in each class, whose mean outputs are a column
// of `means`.
[[nodiscard]] Eigen::VectorXd ErrorRates(const Eigen::MatrixXd& means,
                                         const Eigen::MatrixXd& covariance, Effort effort);

// K x K: it takes the mean off a vector of outputs.
[[nodiscard]] inline Eigen::MatrixXd Centring(Eigen::Index classes) {
  return Eigen::MatrixXd::Identity(classes, classes).array() - 1 / static_cast<double>(classes);
}

[[nodiscard]] Eigen::VectorXd SharesOf(const ManyClasses& classes);

}  // namespace replicurve
