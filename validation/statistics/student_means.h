#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

#include "replicurve/simulation.h"
#include "validation/train/trainer.h"

namespace replicurve {

// Counts a student that did not converge, and otherwise adds what is known of it.
void AddOutcome(const Outcome& outcome, Measurement& measurement);

[[nodiscard]] Quantities<double> MeansOf(const Measurement& measurement);

// Turns the students of successive trials into measurements.
//
// For the deviations a and b of two independent students, E a.b is the squared deviation of the
// mean student, which is the bias, and E |a - b|^2 / 2 is the variance. So each pair of trials
// gives one unbiased measurement of both. Off the teacher's coordinates the mean deviation is zero
// by symmetry, and all of the error is variance.
class StudentMeans {
 public:
  StudentMeans() = default;
  explicit StudentMeans(const Experiment& experiment);

  // Without Gaussian features, students come with no deviations.
  void Add(Students students, const GaussianFeatures* features, const Experiment& experiment);
  [[nodiscard]] const std::vector<Measurement>& measurements() const { return measurements_; }

  void serialize(auto& archive) { archive(measurements_, unpaired_); }

 private:
  void AddPair(const Eigen::MatrixXd& first, const Eigen::MatrixXd& second,
               const GaussianFeatures& features);

  std::vector<Measurement> measurements_;
  std::optional<Eigen::MatrixXd> unpaired_;
};

}  // namespace replicurve
