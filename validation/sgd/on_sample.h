#pragma once

#include <span>
#include <vector>

#include "validation/sgd/run.h"
#include "validation/train/explicit_students.h"

// SGD on stored points.
namespace replicurve {

// The sample's inputs are the features. Many passes draw each batch from the leading points, with
// replacement; one pass takes the points in order. A student that blew up has infinite errors.
[[nodiscard]] LinearStudents TrainBySgd(const Sample& sample, std::span<const Problem> problems,
                                        RandomStream& random, const StopPoint& stop_point);

// Throws InputError if that would take hours on so many features.
void RequireFeasibleSgd(std::span<const Problem> problems, double dimension);

// Many passes on Gaussian features.
class SgdTrainer final : public Trainer {
 public:
  SgdTrainer(std::vector<Problem> problems, Eigen::Index dimension);

  [[nodiscard]] double Bytes() const override;
  [[nodiscard]] Students Train(const GaussianFeatures& features, RandomStream& random,
                               const StopPoint& stop_point) const override;

 private:
  std::vector<Problem> problems_;
  Eigen::Index dimension_;
};

}  // namespace replicurve
