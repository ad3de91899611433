#pragma once

#include <Eigen/Core>
#include <optional>

#include "base/threads/in_order.h"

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

// The second stops early if every point's own class has most of the probability.
enum class SoftmaxGoal { kMinimum, kSeparation };

// The weights of softmax regression, a column a class; empty if it does not converge. `inputs` has
// a column for each point and `one_hot` a row. Each feature has its own ridge.
[[nodiscard]] std::optional<Eigen::MatrixXd> FitSoftmax(Eigen::MatrixXd inputs,
                                                        Eigen::MatrixXd one_hot,
                                                        Eigen::VectorXd ridges, SoftmaxGoal goal,
                                                        const StopPoint& stop_point);

}  // namespace replicurve
