#pragma once

#include <Eigen/Core>

namespace replicurve {

// Of outputs and one-hot labels with a row a point. An output of -inf has the probability 0.
struct SoftmaxOf {
  SoftmaxOf(const Eigen::MatrixXd& outputs, const Eigen::MatrixXd& one_hot)
      : probabilities(outputs.array().colwise() - outputs.array().rowwise().maxCoeff()),
        losses(-(one_hot.array() > 0).select(probabilities, 0).rowwise().sum()) {
    probabilities = probabilities.exp();  // They were the outputs, less the largest.
    const Eigen::ArrayXd totals = probabilities.rowwise().sum();
    probabilities.colwise() /= totals;
    losses += totals.log();
  }

  Eigen::ArrayXXd probabilities;
  Eigen::ArrayXd losses;  // -ln P of each point's own class.
};

}  // namespace replicurve
