#pragma once

#include <Eigen/Core>
#include <span>

#include "replicurve/data_set.h"
#include "replicurve/quantities.h"

namespace replicurve {

// Adds what an applied paper reports of a student, from its outputs on the pool and the test
// points: its loss, each class's recall, and the Brier score and calibration of any probabilities.
void AddScores(const DataSet& data, const Learner& learner, const Eigen::MatrixXd& outputs,
               std::span<const Eigen::Index> test, Quantities<double>& measured);

}  // namespace replicurve
