#pragma once

#include <Eigen/Core>
#include <vector>

#include "replicurve/simulation.h"
#include "validation/train/trainer.h"

namespace replicurve {

// Draws Gaussian inputs of K classes, trains a student with K outputs for each of an experiment's
// problems, and tests it on new points.
class ClassTrial {
 public:
  // Throws InputError if a sample does not fit in memory.
  explicit ClassTrial(const Experiment& experiment);

  [[nodiscard]] double Bytes() const;
  [[nodiscard]] Students Run(RandomStream& random, const StopPoint& stop_point) const;

 private:
  // Whitened, with a column for each class: its mean, or its teacher's weights.
  [[nodiscard]] Eigen::MatrixXd Directions(const ManyClasses& classes) const;

  std::vector<Problem> problems_;
  std::vector<Level> levels_;  // Those with a positive eigenvalue.
  double unlearnable_;
  double dimension_ = 0;
  double samples_ = 0;  // The most of any problem.
  int classes_ = 0;     // Likewise.
};

}  // namespace replicurve
