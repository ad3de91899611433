#pragma once

#include <span>
#include <vector>

#include "replicurve/kernel.h"
#include "validation/train/trainer.h"

// Students on given points, whose outputs on test points are computed one by one.
namespace replicurve {

struct Trained {
  Outcome training;         // Its measurements on the training set; empty if it failed.
  Eigen::VectorXd outputs;  // On the test points.
};

// One for each of some problems.
struct LinearStudents {
  LinearStudents(Eigen::Index dimension, std::size_t count)
      : training(count),
        weights(Eigen::MatrixXd::Zero(dimension, std::ssize(training))),
        intercepts(Eigen::VectorXd::Zero(weights.cols())) {}

  [[nodiscard]] std::vector<Trained> TestedOn(
      const Eigen::Ref<const Eigen::MatrixXd>& test_features) const;

  std::vector<Outcome> training;
  Eigen::MatrixXd weights;  // A column a student.
  Eigen::VectorXd intercepts;
};

// The sample's inputs are the features, and its `unlearnable` the teacher's outputs.
[[nodiscard]] LinearStudents TrainOnFeatures(Sample& sample, std::span<const Problem> problems,
                                             const StopPoint& stop_point);

// Kernel ridge regression in one Gram matrix, whose Cholesky factor serves every size. The sample's
// inputs are the points. Fails on any other problem, and where the matrix is ill conditioned.
[[nodiscard]] std::vector<Trained> TrainOnGramMatrix(
    const KernelModel& model, const Sample& sample,
    const Eigen::Ref<const Eigen::MatrixXd>& test_points, std::span<const Problem> problems,
    const StopPoint& stop_point);

}  // namespace replicurve
