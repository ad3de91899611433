#include "validation/tally.h"

#include <utility>

namespace replicurve {

using Eigen::Index;

Tally::Tally(const GaussianFeatures& features, const Experiment& experiment)
    : features_(features),
      experiment_(experiment),
      measurements_(experiment.problems.size(),
                    {.level_mse = std::vector<Estimate>(experiment.watched_levels.size())}) {}

void Tally::Add(Students students) {
  for (Index j = 0; j < students.deviations.cols(); ++j) {
    Measurement& measured = measurements_[j];
    const auto deviation = students.deviations.col(j);
    const double excess = deviation.squaredNorm() + features_.unlearnable();
    measured.excess_mse.Add(excess);
    measured.test_mse.Add(excess + experiment_.problems[j].noise);
    measured.train_mse.Add(students.train_mse(j));
    measured.free_energy.Add(students.free_energy(j));
    for (std::size_t i = 0; i < measured.level_mse.size(); ++i) {
      const std::size_t level = experiment_.watched_levels[i];
      const auto [first, width] = features_.coordinates(level);
      measured.level_mse[i].Add(width > 0 ? deviation.segment(first, width).squaredNorm()
                                          : features_.level(level).power);
    }
  }
  if (unpaired_) {
    AddPair(*unpaired_, students.deviations);
    unpaired_.reset();
  } else {
    unpaired_ = std::move(students.deviations);
  }
}

void Tally::AddPair(const Eigen::MatrixXd& first, const Eigen::MatrixXd& second) {
  const auto on_teacher = features_.teacher().array() != 0;
  for (Index j = 0; j < first.cols(); ++j) {
    const auto a = first.col(j).array();
    const auto b = second.col(j).array();
    measurements_[j].bias.Add(on_teacher.select(a * b, 0).sum() + features_.unlearnable());
    measurements_[j].variance.Add(
        on_teacher.select((a - b).square(), a.square() + b.square()).sum() / 2);
  }
}

}  // namespace replicurve
