#include "validation/networks/criterion.h"

#include <cmath>

#include "replicurve/loss.h"

namespace replicurve {

using Eigen::Index;
using Eigen::MatrixXd;

double DifferentiateLoss(Criterion criterion, const MatrixXd& labels, MatrixXd& outputs) {
  if (criterion == Criterion::kSquare) return (outputs -= labels).squaredNorm() / 2;
  static const Loss logistic = Loss::Logistic();
  double total = 0;
  for (Index i = 0; i < outputs.cols(); ++i) {
    auto output = outputs.col(i).array();
    if (outputs.rows() == 1) {
      const Loss::Value loss = logistic(labels(0, i) * output(0));
      total += loss.value;
      output(0) = labels(0, i) * loss.slope;
      continue;
    }
    output -= output.maxCoeff();
    total -= labels.col(i).dot(outputs.col(i));
    output = output.max(-60).exp();  // Smaller chances would be subnormal in single precision.
    total += std::log(output.sum());
    output = output / output.sum() - labels.col(i).array();
  }
  return total;
}

NetworkErrors ErrorsOf(Criterion criterion, const MatrixXd& labels, MatrixXd outputs) {
  const OutputErrors errors = ErrorsOf(labels, outputs);
  return {errors,
          DifferentiateLoss(criterion, labels, outputs) / static_cast<double>(labels.cols())};
}

}  // namespace replicurve
