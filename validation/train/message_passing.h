#pragma once

#include "validation/train/test_set.h"
#include "validation/train/trainer.h"

namespace replicurve {

// Generalised approximate message passing (Barbier et al. 2019), with the true prior and
// likelihood:
//
//   omega = X'w - V g,      g = d ln Z(y | omega, V) / d omega,      A = -sum dg / d omega,
//   w, V = mean and total variance of x under the prior times exp((X g + A w) x - A x^2 / 2).
//
// It starts from no knowledge of the teacher, and has converged once a step moves w by less than
// 1e-7 of the teacher's length.
[[nodiscard]] Outcome PassMessages(const Problem& problem, const Eigen::VectorXd& labels,
                                   const GaussianFeatures& features, const Sample& sample,
                                   const TestSet& test_set, RandomStream& random,
                                   const StopPoint& stop_point);

}  // namespace replicurve
