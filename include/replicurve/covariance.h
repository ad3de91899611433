#pragma once

#include <Eigen/Core>

#include "replicurve/spectrum.h"

namespace replicurve {

// The spectrum of features with this covariance, and of a teacher with these weights on them.
// Eigenvalues that the matrix's own rounding cannot tell from zero become zero. Features may have
// very different scales. Throws InputError unless the shapes match and the matrix is finite,
// symmetric and positive semi-definite, naming the offending value.
[[nodiscard]] Spectrum SpectrumOfCovariance(const Eigen::MatrixXd& covariance,
                                            const Eigen::VectorXd& teacher_weights);

// The same for a teacher on other features u, with teacher_covariance = E u u' and
// cross_covariance = E x u'. What x does not explain of the teacher is unlearnable power. Also
// throws if the three matrices cannot be the blocks of one covariance.
[[nodiscard]] Spectrum SpectrumOfCovariance(const Eigen::MatrixXd& covariance,
                                            const Eigen::VectorXd& teacher_weights,
                                            const Eigen::MatrixXd& teacher_covariance,
                                            const Eigen::MatrixXd& cross_covariance);

}  // namespace replicurve
