#pragma once

#include "validation/train/test_set.h"
#include "validation/train/trainer.h"

namespace replicurve {

// Generalised approximate message passing (Rangan), with the true prior and likelihood, from a
// start that knows nothing of the teacher. It has converged once a step moves the estimate by less
// than 1e-7 of the teacher's length.
[[nodiscard]] Outcome PassMessages(const Problem& problem, const Eigen::VectorXd& labels,
                                   const GaussianFeatures& features, const Sample& sample,
                                   const TestSet& test_set, RandomStream& random,
                                   const StopPoint& stop_point);

}  // namespace replicurve
