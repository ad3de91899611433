#pragma once

#include <Eigen/Core>
#include <functional>

#include "linalg/large_matrix.h"

namespace replicurve {

// The last `count` columns of the product of the reflectors 1 - scale v v', computed in the
// precision Real. The last rows of `vectors`, one for each scale, have the v as a lower triangle.
template <typename Real>
[[nodiscard]] Eigen::MatrixXd MultiplyReflectors(PaddedMatrix vectors,
                                                 const Eigen::VectorXd& scales, Eigen::Index count,
                                                 int threads,
                                                 const std::function<void(double)>& progress);

}  // namespace replicurve
