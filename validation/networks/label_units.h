#pragma once

#include <cmath>

#include "validation/networks/examples.h"

namespace replicurve {

// A network learns (y - mean) / deviation, so that its first weights, its learning rate and its
// penalty suit labels of any scale and offset. The outputs share one deviation, which keeps their
// squared errors in proportion.
struct LabelUnits {
  // Those of the training examples. If these all have one label, the deviation is the data set's.
  static LabelUnits Of(const Examples& train) {
    const Eigen::MatrixXd labels = train.Labels();
    LabelUnits units{labels.rowwise().mean()};
    const bool constant = (labels.colwise() - labels.col(0)).isZero(0);
    const double variance = constant ? train.data->LabelVariance()
                                     : (labels.colwise() - units.mean).squaredNorm() /
                                           static_cast<double>(train.size());
    if (variance > 0) units.deviation = std::sqrt(variance / static_cast<double>(labels.rows()));
    return units;
  }

  // Of labels with a row a point.
  [[nodiscard]] Eigen::MatrixXd Standardised(const Eigen::MatrixXd& labels) const {
    return (labels.rowwise() - mean.transpose()) / deviation;
  }

  Eigen::VectorXd mean;
  double deviation = 1;
};

}  // namespace replicurve
