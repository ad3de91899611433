#pragma once

#include <Eigen/Core>

#include "replicurve/quantities.h"

// How far a student's outputs are from the labels. Both have a column an example. Classes are one
// row of -1 and +1, or one-hot.
namespace replicurve {

// y f, or the true class's output less the best other one.
[[nodiscard]] Eigen::ArrayXd Margins(const Eigen::MatrixXd& labels, const Eigen::MatrixXd& outputs);

struct OutputErrors {
  double mse;
  double error_rate;  // A tie is half an error.
};

[[nodiscard]] OutputErrors ErrorsOf(const Eigen::MatrixXd& labels, const Eigen::MatrixXd& outputs);

// The share of each class that is right: the specificity and sensitivity of two, or the recalls of
// more. That of a class without examples is unknown.
void MeasureRecall(const Eigen::MatrixXd& labels, const Eigen::MatrixXd& outputs,
                   Quantities<double>& measured);

}  // namespace replicurve
