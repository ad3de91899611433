#pragma once

#include "model/network.h"
#include "validation/networks/examples.h"

namespace replicurve {

// Of the first output, with each weight in units of its layer's scale and the biases held fixed.
[[nodiscard]] Eigen::MatrixXd TangentKernel(const NetworkShape& shape,
                                            const Eigen::VectorXd& parameters,
                                            const Eigen::MatrixXd& inputs);

// Distances between tangent kernels, in the Frobenius norm and relative to the second.
struct Drift {
  double from_start;
  double from_limit;  // Of infinite width.
};

// On the first 200 examples, rescaled to the squared length D, for which that limit holds.
[[nodiscard]] Drift MeasureDrift(const NetworkShape& shape, const Eigen::VectorXd& start,
                                 const Eigen::VectorXd& parameters, const Examples& examples);

}  // namespace replicurve
