#pragma once

#include "theory/real_data/convex/fixed_point.h"

// Measures of two classes that compare outputs under one training set. The points' own cavity
// fields would not do: leaving out a positive lowers the intercept, and the intercept's scatter
// changes neither a ranking nor a slope.
namespace replicurve {

// The chance that a positive scores above a negative, under a training set that lacks both.
[[nodiscard]] double CavityAuc(const FixedPoint& state, const Eigen::ArrayXd& labels,
                               const Eigen::ArrayXd& counts);

// The slope of a logistic regression of the labels on the held-out output less the mean output over
// the pool. NaN if those separate the classes.
[[nodiscard]] double CavityCalibrationSlope(const FixedPoint& state, const Eigen::ArrayXd& labels,
                                            const Eigen::ArrayXd& counts);

}  // namespace replicurve
