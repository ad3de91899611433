#include "validation/statistics/student_means.h"

#include <cmath>
#include <utility>

#include "model/quantity_table.h"

namespace replicurve {

using Eigen::Index;

void AddOutcome(const Outcome& outcome, Measurement& measurement) {
  if (!outcome) {
    ++measurement.unconverged;
    return;
  }
  for (const Quantity& quantity : kQuantities) {
    const double value = *outcome.*quantity.value;
    if (!std::isnan(value)) (measurement.*quantity.estimate).Add(value);
  }
  const std::vector<double>& recalls = outcome->class_recall;
  if (measurement.class_recall.empty()) measurement.class_recall.resize(recalls.size());
  for (std::size_t k = 0; k < recalls.size(); ++k) {
    if (!std::isnan(recalls[k])) measurement.class_recall[k].Add(recalls[k]);
  }
}

Quantities<double> MeansOf(const Measurement& measurement) {
  Quantities<double> means;
  for (const Quantity& quantity : kQuantities)
    means.*quantity.value = (measurement.*quantity.estimate).mean();
  for (const Estimate& recall : measurement.class_recall)
    means.class_recall.push_back(recall.mean());
  return means;
}

StudentMeans::StudentMeans(const Experiment& experiment)
    : measurements_(experiment.problems.size()) {
  for (Measurement& measured : measurements_)
    measured.level_mse.resize(experiment.watched_levels.size());
}

void StudentMeans::Add(Students students, const GaussianFeatures* features,
                       const Experiment& experiment) {
  for (std::size_t j = 0; j < measurements_.size(); ++j)
    AddOutcome(students.outcomes[j], measurements_[j]);
  if (students.deviations.size() == 0) return;

  for (Index j = 0; j < students.deviations.cols(); ++j) {
    if (!students.outcomes[j]) continue;
    for (std::size_t i = 0; i < experiment.watched_levels.size(); ++i) {
      const std::size_t level = experiment.watched_levels[i];
      const auto [first, width] = features->coordinates(level);
      measurements_[j].level_mse[i].Add(
          width > 0 ? students.deviations.col(j).segment(first, width).squaredNorm()
                    : features->level(level).power);
    }
  }
  if (unpaired_) {
    AddPair(*unpaired_, students.deviations, *features);
    unpaired_.reset();
  } else {
    unpaired_ = std::move(students.deviations);
  }
}

void StudentMeans::AddPair(const Eigen::MatrixXd& first, const Eigen::MatrixXd& second,
                           const GaussianFeatures& features) {
  const auto on_teacher = features.teacher().array() != 0;
  for (Index j = 0; j < first.cols(); ++j) {
    const auto a = first.col(j).array();
    const auto b = second.col(j).array();
    if (std::isnan(a(0) + b(0))) continue;  // One of the two was not trained.
    measurements_[j].bias.Add(on_teacher.select(a * b, 0).sum() + features.unlearnable());
    measurements_[j].variance.Add(
        on_teacher.select((a - b).square(), a.square() + b.square()).sum() / 2);
  }
}

}  // namespace replicurve
