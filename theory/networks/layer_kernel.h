#pragma once

#include <Eigen/Core>

#include "replicurve/kernel.h"

namespace replicurve {

// The covariance of a layer's units over the prior, between two sets of points.
struct LayerKernel {
  // Of the first hidden layer, before its activation.
  LayerKernel(const Eigen::MatrixXd& row_points, const Eigen::MatrixXd& column_points);

  // K <- gain E act(u) act(u') for each gain in turn. The units are linear, ReLU or erf.
  [[nodiscard]] LayerKernel Through(Activation activation, const Eigen::ArrayXd& gains) const;

  Eigen::MatrixXd between;
  Eigen::VectorXd of_rows;  // Each point's own variance.
  Eigen::VectorXd of_columns;
};

}  // namespace replicurve
