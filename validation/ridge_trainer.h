#pragma once

#include <span>
#include <vector>

#include "replicurve/problem.h"
#include "validation/trainer.h"

namespace replicurve {

// Solves ridge regression exactly on leading parts of a sample. The Cholesky factor of a leading
// block is the leading block of the factor, so one factorisation serves many sizes.
class RidgeTrainer final : public Trainer {
 public:
  // Problems that share a ridge and a factorisation, by increasing size.
  struct Batch {
    double ridge = 0;
    std::vector<Eigen::Index> problems;
    std::vector<Eigen::Index> sizes;
    std::vector<double> noise_deviations;
  };

  RidgeTrainer(std::span<const Problem> problems, Eigen::Index dimension);

  [[nodiscard]] double Bytes() const override;
  [[nodiscard]] Students Train(const GaussianFeatures& features, RandomStream& random,
                               const Checkpoint& checkpoint) const override;

 private:
  Eigen::Index dimension_;
  std::vector<double> noises_;  // By problem.
  std::vector<Batch> dual_;     // Sizes up to the dimension.
  std::vector<Batch> primal_;   // The others, by their first size.
};

}  // namespace replicurve
