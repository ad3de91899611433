#pragma once

#include <Eigen/Core>

// Outputs and labels have a column an example.
namespace replicurve {

enum class Criterion {
  kSquare,    // |y - f|^2 / 2
  kLogistic,  // The cross-entropy: of a sigmoid for one output, and otherwise of the softmax.
};

// Returns the summed loss, and replaces the outputs by its derivative.
double DifferentiateLoss(Criterion criterion, const Eigen::MatrixXd& labels,
                         Eigen::MatrixXd& outputs);

// y f, or the true class's output less the best other one.
[[nodiscard]] Eigen::ArrayXd Margins(const Eigen::MatrixXd& labels, const Eigen::MatrixXd& outputs);

struct NetworkErrors {
  double loss;
  double mse;
  double error_rate;  // A tie is half an error.
};

[[nodiscard]] NetworkErrors ErrorsOf(Criterion criterion, const Eigen::MatrixXd& labels,
                                     Eigen::MatrixXd outputs);

}  // namespace replicurve
