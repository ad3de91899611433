#pragma once

#include <span>
#include <vector>

#include "replicurve/problem.h"
#include "validation/train/trainer.h"

namespace replicurve {

// Solves L L' x = b for each column, with the leading block of L that the column's size selects.
// The first row is point number `first`.
void SolveNested(const Eigen::Ref<const Eigen::MatrixXd>& factor,
                 std::span<const Eigen::Index> sizes, Eigen::Index first, Eigen::MatrixXd& columns);

// Solves ridge regression exactly on leading parts of a sample. The Cholesky factor of a leading
// block is the leading block of the factor, so one factorisation serves many sizes. A negative
// ridge gives no outcome on a sample whose least positive eigenvalue it cancels.
class RidgeTrainer final : public Trainer {
 public:
  // Problems that share a ridge and a factorisation, by increasing size.
  struct Batch {
    double ridge = 0;
    std::vector<Eigen::Index> problems;
    std::vector<Eigen::Index> sizes;
    std::vector<double> noise_deviations;
  };

  // Whether the problem is ridge regression, trained to the end.
  [[nodiscard]] static bool Solves(const Problem& problem);

  RidgeTrainer(std::span<const Problem> problems, Eigen::Index dimension);

  [[nodiscard]] double Bytes() const override;
  [[nodiscard]] Students Train(const GaussianFeatures& features, RandomStream& random,
                               const StopPoint& stop_point) const override;

  // The same on a given sample, whose inputs it scales in place. Inputs that are not `whitened` and
  // Gaussian may be singular, and where they nearly are the outcome is left empty.
  [[nodiscard]] Students Fit(const Eigen::VectorXd& eigenvalues, Sample& sample, bool whitened,
                             const StopPoint& stop_point) const;

 private:
  Eigen::Index dimension_;
  std::vector<Problem> problems_;
  std::vector<Batch> dual_;    // Sizes up to the dimension.
  std::vector<Batch> primal_;  // The others, by their first size.
};

}  // namespace replicurve
