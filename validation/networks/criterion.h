#pragma once

#include <Eigen/Core>

#include "validation/statistics/errors.h"

// Outputs and labels have a column an example.
namespace replicurve {

enum class Criterion {
  kSquare,    // |y - f|^2 / 2
  kLogistic,  // The cross-entropy: of a sigmoid for one output, and otherwise of the softmax.
};

// Returns the summed loss, and replaces the outputs by its derivative.
double DifferentiateLoss(Criterion criterion, const Eigen::MatrixXd& labels,
                         Eigen::MatrixXd& outputs);

struct NetworkErrors : OutputErrors {
  double loss;
};

[[nodiscard]] NetworkErrors ErrorsOf(Criterion criterion, const Eigen::MatrixXd& labels,
                                     Eigen::MatrixXd outputs);

}  // namespace replicurve
