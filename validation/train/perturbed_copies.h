#pragma once

#include <span>
#include <vector>

#include "replicurve/simulation.h"
#include "validation/train/explicit_students.h"

// Students of the square loss that see each training point only through noisy copies of it.
namespace replicurve {

// An upper bound on what TrainOnCopies allocates.
[[nodiscard]] double CopiesBytes(const Perturbation& perturbation, double dimension,
                                 double samples);

// Minimises the mean objective over many perturbed copies of the points, whose features are the
// columns. The training errors are those of the clean points. For classes, each problem's loss is
// on margins.
[[nodiscard]] LinearStudents TrainOnCopies(const Eigen::MatrixXd& features, const Sample& sample,
                                           std::span<const Problem> problems,
                                           const Perturbation& perturbation, RandomStream& random,
                                           const StopPoint& stop_point);

// The same on Gaussian features. With dropout they must be in their original basis.
class PerturbedTrainer final : public Trainer {
 public:
  PerturbedTrainer(std::vector<Problem> problems, const Perturbation& perturbation,
                   Eigen::Index dimension);

  [[nodiscard]] double Bytes() const override;
  [[nodiscard]] Students Train(const GaussianFeatures& features, RandomStream& random,
                               const StopPoint& stop_point) const override;

 private:
  std::vector<Problem> problems_;
  Perturbation perturbation_;
  Eigen::Index dimension_;
};

}  // namespace replicurve
