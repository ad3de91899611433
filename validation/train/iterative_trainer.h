#pragma once

#include <vector>

#include "validation/train/trainer.h"

namespace replicurve {

// Trains any student, one problem after another, by the algorithm that suits it.
class IterativeTrainer final : public Trainer {
 public:
  IterativeTrainer(std::vector<Problem> problems, Eigen::Index dimension);

  [[nodiscard]] double Bytes() const override;
  [[nodiscard]] Students Train(const GaussianFeatures& features, RandomStream& random,
                               const StopPoint& stop_point) const override;

 private:
  std::vector<Problem> problems_;  // For classes, with their losses on margins.
  Eigen::Index dimension_;
  Eigen::Index spanned_;  // The largest size that is trained in the span of its points.
};

}  // namespace replicurve
