#include "validation/real_data/trainer.h"

#include <algorithm>

#include "model/data/gram.h"
#include "model/data/ranking.h"
#include "validation/statistics/errors.h"
#include "validation/train/convex_student.h"

namespace replicurve {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

HeldOutTrainer::HeldOutTrainer(const DataSet& data, const Learner& learner, int threads)
    : data_(data), learner_(learner), label_variance_(data.LabelVariance()) {
  if (learner.is_ridge_regression()) {
    ridge_trainer_.emplace(data, learner, threads);
    return;
  }
  whitened_ = CentredFeatures(data, learner);
  variances_ = whitened_.rowwise().squaredNorm() / static_cast<double>(data.size());
  variances_ = (variances_.array() > 0).select(variances_, variances_.maxCoeff()).eval();
  whitened_.array().colwise() /= variances_.array().sqrt();
}

double HeldOutTrainer::WorkBytes(double largest_size) const {
  return ridge_trainer_ ? ridge_trainer_->WorkBytes(largest_size)
                        : 5.0 * sizeof(double) * static_cast<double>(whitened_.size());
}

double HeldOutTrainer::Cost(double size) const {
  constexpr double kPerPoint = 4000;  // To shuffle, test and rank it.
  constexpr double kNewtonSteps = 15;
  const auto features = static_cast<double>(whitened_.rows());
  const double training =
      ridge_trainer_ ? ridge_trainer_->Cost(size)
                     : kNewtonSteps * size * (features * (std::min(size, features) + 60) + 2000);
  return training + kPerPoint * static_cast<double>(data_.size() + 100);
}

double HeldOutTrainer::KernelScale() const {
  return ridge_trainer_ ? ridge_trainer_->trace() / static_cast<double>(data_.size())
                        : variances_.sum();
}

std::vector<Outcome> HeldOutTrainer::Train(const Shuffle& split, std::span<const double> samples,
                                           double ridge, const StopPoint& stop_point) const {
  std::vector<Index> sizes;
  sizes.reserve(samples.size());
  for (const double count : samples) sizes.push_back(split.TrainingSize(count));
  std::vector<Outcome> outcomes(sizes.size());
  const auto report = [&](std::size_t k, const MatrixXd& outputs) {
    outcomes[k] = Examine(outputs, split, sizes[k]);
    stop_point();
  };
  if (ridge_trainer_) {
    ridge_trainer_->Train(split.order(), sizes, ridge, report);
  } else {
    TrainClassifiers(split.order(), sizes, ridge, report, stop_point);
  }
  return outcomes;
}

// A student that does not converge is not reported.
void HeldOutTrainer::TrainClassifiers(std::span<const Index> order, std::span<const Index> sizes,
                                      double ridge, const PoolRidgeTrainer::Report& report,
                                      const StopPoint& stop_point) const {
  const std::vector<Index> used(order.begin(), order.begin() + std::ranges::max(sizes));
  const Sample sample{.inputs = whitened_(Eigen::indexing::all, used)};
  const VectorXd labels = data_.labels(used, 0);
  Problem problem{.ridge = ridge, .loss = learner_.loss.OnMargins(), .intercept = true};
  problem.teacher.law = LabelLaw::Named("sign");
  std::vector<Problem> problems;
  for (const Index size : sizes) problems.emplace_back(problem).samples = static_cast<double>(size);
  const Coordinates coordinates(variances_, sample, SpannedSize(problems, variances_.size()), true);
  ConvexStudent student(coordinates, stop_point);
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    VectorXd outputs;
    const auto keep_outputs = [&](const VectorXd& weights, double intercept) {
      outputs = (whitened_.transpose() * weights).array() + intercept;
      return Quantities<double>{};
    };
    if (student.Train(problems[k], {labels.head(sizes[k])}, keep_outputs)) report(k, outputs);
  }
}

Quantities<double> HeldOutTrainer::Examine(const MatrixXd& outputs, const Shuffle& split,
                                           Index size) const {
  const auto errors_on = [&](std::span<const Index> points) {
    return ErrorsOf(data_.labels(points, Eigen::indexing::all).transpose(),
                    outputs(points, Eigen::indexing::all).transpose());
  };
  const OutputErrors test = errors_on(split.TestPoints(size));
  const OutputErrors train = errors_on(split.order().first(size));
  Quantities<double> measured{.test_mse = test.mse, .train_mse = train.mse};
  if (!data_.classifies()) {
    measured.test_r2 = 1 - test.mse / label_variance_;
    return measured;
  }
  measured.test_error_rate = test.error_rate;
  measured.train_error_rate = train.error_rate;
  if (outputs.cols() == 1) {
    std::vector<Score> scores;
    for (const Index i : split.TestPoints(size))
      scores.push_back({outputs(i, 0), data_.labels(i, 0) > 0});
    measured.test_auc = AreaUnderRoc(std::move(scores));
  }
  return measured;
}

}  // namespace replicurve
