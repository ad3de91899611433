#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "replicurve/spectrum.h"
#include "validation/data/sample.h"

namespace replicurve {

// Gaussian features in their eigenbasis, and their teacher.
//
// If the student is rotation invariant and the teacher fixed, each level is turned so that the
// teacher lies along its first coordinate. N samples span at most N of its other directions, and
// the student stays in that span. So a level of more than N + 1 modes is drawn in the Gram-Schmidt
// basis of the samples, where their coordinates are triangular with a chi-distributed diagonal
// (Bartlett's decomposition). That is exact, and its cost does not depend on the multiplicity.
class GaussianFeatures {
 public:
  enum class Basis { kTurned, kOriginal };

  struct Span {
    Eigen::Index first = 0;
    Eigen::Index width = 0;
  };

  // The coordinates that these levels take.
  [[nodiscard]] static double Dimension(std::span<const Level> levels, double samples, Basis basis);

  GaussianFeatures(std::vector<Level> levels, Eigen::Index samples, Teacher teacher = {},
                   Basis basis = Basis::kTurned);

  [[nodiscard]] Sample Draw(RandomStream& random) const;

  [[nodiscard]] Eigen::Index dimension() const { return eigenvalues_.size(); }
  [[nodiscard]] Eigen::Index samples() const { return samples_; }
  [[nodiscard]] const Eigen::VectorXd& eigenvalues() const { return eigenvalues_; }

  // Whitened. Under a prior, the root mean square of each weight.
  [[nodiscard]] const Eigen::VectorXd& teacher() const { return teacher_; }
  [[nodiscard]] double unlearnable() const { return unlearnable_; }

  // Of the modes that no sample touches, and that have no coordinate.
  [[nodiscard]] double untouched_trace() const { return untouched_trace_; }

  [[nodiscard]] const Level& level(std::size_t index) const { return levels_[index]; }
  [[nodiscard]] std::vector<Eigen::Index> widths() const;  // Of each level's coordinates.
  [[nodiscard]] Span coordinates(std::size_t level) const { return spans_[level]; }

 private:
  struct WideLevel {
    Eigen::Index first;  // Of the triangular coordinates.
    double directions;
  };

  [[nodiscard]] Eigen::VectorXd DrawTeacher(RandomStream& random) const;

  std::vector<Level> levels_;
  Eigen::Index samples_;
  Teacher law_;
  std::vector<Span> spans_;
  std::vector<WideLevel> wide_levels_;
  Eigen::VectorXd eigenvalues_;
  Eigen::VectorXd teacher_;
  double unlearnable_ = 0;
  double untouched_trace_ = 0;
};

}  // namespace replicurve
