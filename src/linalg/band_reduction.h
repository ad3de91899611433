#pragma once

#include <Eigen/Core>
#include <functional>

#include "linalg/band.h"
#include "linalg/large_matrix.h"

namespace replicurve {

// A symmetric matrix as Q T Q', with a band T, which takes half the time of its eigenvectors.
struct BandForm {
  Eigen::MatrixXd q;
  BandMatrix t;
  Eigen::VectorXd eigenvalues;
};

// Takes the lower triangle of [0 B'; B K], whose border B has `width` columns, 1 or 2, all zero but
// perhaps the first. Gives the form of K on the vectors orthogonal to B. The wider band reads the
// matrix half as often. `progress` is told the share of the work that is done.
//
// If K is large, and K + shift well conditioned, Q has single precision. That turns the whole form
// by 1e-7, and leaves the eigenvalues as they are.
[[nodiscard]] BandForm ReduceToBand(PaddedMatrix matrix, Eigen::Index width, double shift,
                                    int threads, const std::function<void(double)>& progress);

}  // namespace replicurve
