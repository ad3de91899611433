#pragma once

#include <optional>

#include "replicurve/finite_width.h"
#include "theory/networks/layer_kernel.h"

namespace replicurve {

// Minimises S(Q) = width sum_l (Q_l - ln Q_l) + ln det A + y' A^-1 y, where A = K_L(Q) + T, from a
// first guess at Q. Empty unless it converges.
[[nodiscard]] std::optional<Eigen::ArrayXd> MinimiseAction(const LayerKernel& inputs,
                                                           const Eigen::VectorXd& labels,
                                                           Activation activation,
                                                           const BayesianNetwork& network,
                                                           const Eigen::ArrayXd& guess);

}  // namespace replicurve
