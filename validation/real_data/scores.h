#pragma once

#include <Eigen/Core>
#include <span>

#include "replicurve/data_set.h"
#include "replicurve/quantities.h"
#include "validation/real_data/fitter.h"

namespace replicurve {

// Adds what an applied paper reports of a student on these test points: its loss, each class's
// recall, and the Brier score and calibration of any probabilities.
//
// A class that the student rules out would make the loss infinite, and with it the mean over any
// number of training sets. So the loss leaves that class out, and is unknown if only one remains.
void AddScores(const DataSet& data, const Learner& learner, const FittedOutputs& student,
               std::span<const Eigen::Index> test, Quantities<double>& measured);

}  // namespace replicurve
