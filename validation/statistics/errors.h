#pragma once

#include <Eigen/Core>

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

}  // namespace replicurve
