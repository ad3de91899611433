#pragma once

#include "validation/train/test_set.h"
#include "validation/train/trainer.h"

namespace replicurve {

// What a Bayes-optimal student is given, in white coordinates.
struct BayesData {
  Eigen::Ref<const Eigen::MatrixXd> inputs;  // A column a point.
  Eigen::VectorXd labels;
  Eigen::VectorXd deviations;  // Of the teacher's weights, which are independent.
  double unlearnable;          // The variance of the rest of the teacher's output.
};

// Whether the data cannot tell the teacher from its negative.
[[nodiscard]] bool HidesSign(const Teacher& teacher);

// Generalised approximate message passing (Barbier et al. 2019), with the true prior and
// likelihood:
//
//   omega = X'w - V g,      g = d ln Z(y | omega, V) / d omega,      A = -sum dg / d omega,
//   w, V = mean and total variance of x under the prior times exp((X g + A w) x - A x^2 / 2).
//
// It starts from no knowledge of the teacher, and has converged once a step moves w by less than
// 1e-7 of the teacher's length. Empty if it does not converge.
[[nodiscard]] std::optional<Eigen::VectorXd> PosteriorMean(const Problem& problem,
                                                           const BayesData& data,
                                                           RandomStream& random,
                                                           const StopPoint& stop_point);

// What is reported of a Bayes-optimal student, from the measurements of its posterior mean.
[[nodiscard]] Quantities<double> OfBayesStudent(const Teacher& teacher,
                                                const Quantities<double>& measured);

// Trains and measures that student on Gaussian features.
[[nodiscard]] Outcome PassMessages(const Problem& problem, const Eigen::VectorXd& labels,
                                   const GaussianFeatures& features, const Sample& sample,
                                   const TestSet& test_set, RandomStream& random,
                                   const StopPoint& stop_point);

}  // namespace replicurve
