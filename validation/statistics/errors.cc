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

}  // namespace replicurve
