#pragma once

#include <Eigen/Core>

#include "replicurve/data_set.h"

// Kernels on real points, a column each. Learner has the convention for networks.
namespace replicurve {

using PointColumns = Eigen::Ref<const Eigen::MatrixXd>;

[[nodiscard]] Eigen::MatrixXd KernelMatrix(const Kernel& kernel, const PointColumns& a,
                                           const PointColumns& b);

// Both triangles, on one thread.
[[nodiscard]] Eigen::MatrixXd GramMatrix(const Kernel& kernel, const PointColumns& points);

// The lower triangle for a learner. With an intercept, linear features are centred first: that
// keeps digits, and changes no prediction.
void FillGram(const DataSet& data, const Learner& learner, Eigen::Ref<Eigen::MatrixXd> gram,
              int threads);

// The features less their mean over the points, if the learner has an intercept.
[[nodiscard]] Eigen::MatrixXd CentredFeatures(const DataSet& data, const Learner& learner);

}  // namespace replicurve
