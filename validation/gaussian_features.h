#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "replicurve/spectrum.h"
#include "validation/random_stream.h"

namespace replicurve {

// Inputs in whitened coordinates z = x / sqrt(eigenvalue), a column a sample, and the parts of
// their labels. The teacher's output is learnable + unlearnable.
struct Sample {
  Eigen::MatrixXd inputs;
  Eigen::VectorXd learnable;
  Eigen::VectorXd unlearnable;
  Eigen::VectorXd noise;  // Of variance 1.
};

// Gaussian features in their eigenbasis, with each level's teacher along its first coordinate.
//
// N samples span at most N of a level's other directions, and a rotation-invariant student stays
// in that span. So a level of more than N + 1 modes is drawn in the Gram-Schmidt basis of the
// samples, where their coordinates are triangular with a chi-distributed diagonal (Bartlett's
// decomposition). That is exact, and its cost does not depend on the multiplicity.
class GaussianFeatures {
 public:
  struct Span {
    Eigen::Index first = 0;
    Eigen::Index width = 0;
  };

  // The coordinates that these levels take.
  [[nodiscard]] static double Dimension(std::span<const Level> levels, double samples);

  GaussianFeatures(std::vector<Level> levels, Eigen::Index samples);

  [[nodiscard]] Sample Draw(RandomStream& random) const;

  [[nodiscard]] Eigen::Index dimension() const { return eigenvalues_.size(); }
  [[nodiscard]] const Eigen::VectorXd& eigenvalues() const { return eigenvalues_; }
  [[nodiscard]] const Eigen::VectorXd& teacher() const { return teacher_; }  // Whitened.
  [[nodiscard]] double unlearnable() const { return unlearnable_; }
  [[nodiscard]] const Level& level(std::size_t index) const { return levels_[index]; }
  [[nodiscard]] Span coordinates(std::size_t level) const { return spans_[level]; }

 private:
  struct WideLevel {
    Eigen::Index first;  // Of the triangular coordinates.
    double directions;
  };

  std::vector<Level> levels_;
  Eigen::Index samples_;
  std::vector<Span> spans_;
  std::vector<WideLevel> wide_levels_;
  Eigen::VectorXd eigenvalues_;
  Eigen::VectorXd teacher_;
  double unlearnable_ = 0;
};

}  // namespace replicurve
