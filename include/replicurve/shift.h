#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

#include "replicurve/spectrum.h"

namespace replicurve {

// Test inputs whose covariance differs from that of the training inputs.
//
// Let d be the student minus the teacher, in whitened coordinates along the training modes, ordered
// as Spectrum::Levels and signed so that the teacher is positive. The excess error on the test
// inputs is then d' form d - 2 linear.d + constant.
class CovariateShift {
 public:
  // The same eigenvectors: a test eigenvalue for each level of `training`, in the order given to
  // it. A single level also takes one for each of its modes.
  CovariateShift(const Spectrum& training, std::vector<double> test_eigenvalues);

  // Any test covariance. Then training() is SpectrumOfCovariance(covariance, teacher_weights).
  CovariateShift(const Eigen::MatrixXd& covariance, const Eigen::VectorXd& teacher_weights,
                 const Eigen::MatrixXd& test_covariance);

  // For the student that learns each mode to h = eta / (eta + t), with a variance of
  // `variance` h^2 about that.
  [[nodiscard]] double ExcessError(double t, double variance) const;

  // For one student. `widths` gives the number of coordinates of each level.
  [[nodiscard]] double ExcessError(const Eigen::VectorXd& deviation,
                                   const std::vector<Eigen::Index>& widths) const;

  [[nodiscard]] const Spectrum& training() const { return *training_; }
  [[nodiscard]] bool diagonal() const { return form_.size() == 0; }

 private:
  void Compress();

  std::optional<Spectrum> training_;
  std::vector<Level> levels_;
  Eigen::VectorXd ratios_;  // The diagonal of the form, by level.
  Eigen::MatrixXd form_;    // Empty if it is diagonal.
  Eigen::VectorXd linear_;
  double constant_ = 0;
  std::optional<Spectrum> by_power_;  // The levels, with ratio * power as their power.
  std::optional<Spectrum> by_modes_;  // With ratio * multiplicity.
};

}  // namespace replicurve
