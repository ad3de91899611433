#pragma once

#include <Eigen/Core>

#include "linalg/band.h"

namespace replicurve {

// What leave-one-out needs of G = (K + mu)^-1.
struct Resolvent {
  Eigen::ArrayXd diagonal;
  Eigen::ArrayXd of_square;  // The diagonal of G^2.
  Eigen::MatrixXd product;   // G y
};

// Adds the part Q (T + mu)^-1 Q' of G, given `inside` = Q' y. T is one or two wide.
void AddResolvent(const Eigen::MatrixXd& q, const BandMatrix& t, double mu,
                  const Eigen::MatrixXd& inside, Resolvent& sum);

// rows (T + mu)^-1
[[nodiscard]] Eigen::MatrixXd TimesResolvent(Eigen::MatrixXd rows, const BandMatrix& t, double mu);

}  // namespace replicurve
