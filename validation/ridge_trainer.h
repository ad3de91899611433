#pragma once

#include <span>
#include <vector>

#include "replicurve/problem.h"
#include "validation/gaussian_features.h"
#include "validation/students.h"
#include "validation/trial_runner.h"

namespace replicurve {

// Solves ridge regression exactly on leading parts of a sample. The Cholesky factor of a leading
// block is the leading block of the factor, so one factorisation serves many sizes.
class RidgeTrainer {
 public:
  // Problems that share a ridge and a factorisation, by increasing size.
  struct Batch {
    double ridge = 0;
    std::vector<Eigen::Index> problems;
    std::vector<Eigen::Index> sizes;
    std::vector<double> noise_deviations;
  };

  RidgeTrainer(std::span<const Problem> problems, Eigen::Index dimension);

  // An upper bound on what one call of Train allocates, its sample included.
  [[nodiscard]] double Bytes() const;

  [[nodiscard]] Students Train(const GaussianFeatures& features, Sample sample,
                               const Checkpoint& checkpoint) const;

 private:
  Eigen::Index dimension_;
  Eigen::Index problem_count_;
  std::vector<Batch> dual_;    // Sizes up to the dimension.
  std::vector<Batch> primal_;  // The others, by their first size.
};

}  // namespace replicurve
