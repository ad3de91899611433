#include "validation/statistics/errors.h"

#include "base/numbers.h"

namespace replicurve {

using Eigen::MatrixXd;

Eigen::ArrayXd Margins(const MatrixXd& labels, const MatrixXd& outputs) {
  Eigen::ArrayXd own = labels.cwiseProduct(outputs).colwise().sum();
  if (outputs.rows() == 1) return own;
  return own -
         (labels.array() > 0).select(-kInfinity, outputs.array()).colwise().maxCoeff().transpose();
}

OutputErrors ErrorsOf(const MatrixXd& labels, const MatrixXd& outputs) {
  return {(labels - outputs).squaredNorm() / static_cast<double>(labels.cols()),
          (1 - Margins(labels, outputs).sign().mean()) / 2};
}

void MeasureRecall(const MatrixXd& labels, const MatrixXd& outputs, Quantities<double>& measured) {
  const Eigen::VectorXd right = (1 + Margins(labels, outputs).sign()) / 2;
  const auto recall = [&right](const auto& members) -> Eigen::ArrayXd {
    return (members * right).array() / members.rowwise().sum().array();
  };
  if (labels.rows() > 1) {
    const Eigen::ArrayXd recalls = recall(labels);
    measured.class_recall.assign(recalls.begin(), recalls.end());
    return;
  }
  measured.test_sensitivity = recall(labels.cwiseMax(0))(0);
  measured.test_specificity = recall(labels.cwiseMin(0))(0);
}

}  // namespace replicurve
