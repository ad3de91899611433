#include "app/commands/real_data/poor_students.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/subset.h"
#include "linalg/lapack.h"
#include "model/data/baseline.h"
#include "validation/real_data/ridge_trainer.h"

namespace replicurve {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;

// Linear discriminant analysis, which is free of masking: a score for each point and class. It is
// fitted to the first `size` points.
MatrixXd Discriminants(const MatrixXd& inputs, const MatrixXd& labels, Index size) {
  const auto one_hot = labels.topRows(size);
  const ArrayXd counts = one_hot.colwise().sum();
  const MatrixXd means =
      counts.max(1).inverse().matrix().asDiagonal() * one_hot.transpose() * inputs.topRows(size);
  const MatrixXd within = inputs.topRows(size) - one_hot * means;
  const MatrixXd weights =
      SolveLeastSquares(within.transpose() * within / static_cast<double>(size), means.transpose());
  const Eigen::VectorXd offsets = counts.log().matrix() - (means * weights).diagonal() / 2;
  return (inputs * weights).rowwise() + offsets.transpose();
}

// In each class.
ArrayXd Mistakes(const MatrixXd& scores, const MatrixXd& labels) {
  ArrayXd mistakes = ArrayXd::Zero(labels.cols());
  for (Index i = 0; i < scores.rows(); ++i) {
    Index chosen = 0;
    scores.row(i).maxCoeff(&chosen);
    if (labels(i, chosen) == 0) mistakes += labels.row(i).transpose().array();
  }
  return mistakes;
}

}  // namespace

// A feature that is nearly always the same, such as a rare category, has a small variance but its
// full range. Among hundreds of features, such as pixels, a few may be small by nature.
std::optional<std::string> NoteOnScales(const DataSet& data) {
  constexpr double kSmall = 0.25;
  const ArrayXd ranges = data.inputs.rowwise().maxCoeff() - data.inputs.rowwise().minCoeff();
  const ArrayXd deviations = data.FeatureVariances().cwiseSqrt();
  const Index small = (ranges > 0 && ranges < kSmall * ranges.maxCoeff() &&
                       deviations < kSmall * deviations.maxCoeff())
                          .count();
  if (small == 0 || small < ranges.size() / 25) return {};
  return fmt::format(
      "{} of the {} features vary far less than the largest, and the kernel hardly sees them; "
      "--standardize gives all the same scale",
      small, ranges.size());
}

// Trains on half of a sample of the rows, and tests on the other half.
std::optional<std::string> NoteOnMasking(const DataSet& data) {
  constexpr std::size_t kMostRows = 2000;
  constexpr double kWorthANote = 0.02;  // Of the error rate.
  if (!data.classifies() || data.labels.cols() < 3 || data.is_gram) return {};
  std::vector<Index> rows = RandomSubset(data.size(), kMostRows, 0);
  std::ranges::shuffle(rows, std::mt19937_64(rows.size()));
  DataSet sample = data.Subset(rows);
  sample.Standardise(true);
  std::iota(rows.begin(), rows.end(), 0);
  const Index size = sample.size() / 2;
  const Index rest = sample.size() - size;
  const auto ridge = static_cast<double>(sample.inputs.rows());
  MatrixXd outputs;
  PoolRidgeTrainer(sample, {}, 1)
      .Train(rows, {&size, 1}, ridge, [&](std::size_t, const MatrixXd& found) { outputs = found; });

  const MatrixXd tested = sample.labels.bottomRows(rest);
  const ArrayXd needless =
      Mistakes(outputs.bottomRows(rest), tested) -
      Mistakes(Discriminants(outputs, sample.labels, size).bottomRows(rest), tested);
  Index masked = 0;
  const double worst = needless.maxCoeff(&masked);
  if (needless.sum() < kWorthANote * static_cast<double>(rest) ||
      worst < std::max(tested.col(masked).sum() / 5, 4.0))
    return {};
  return fmt::format(
      "least squares seldom predicts the class '{}', which lies between others, although the "
      "features tell it apart; --kernel rbf has no such fault",
      ClassName(data, masked));
}

std::optional<std::string> NoteOnUnseenClasses(const DataSet& data, const Learner& learner,
                                               double samples) {
  constexpr double kNegligible = 0.01;  // Of the classes that a training set is expected to lack.
  if (!learner.intercept || !learner.IsClassifierOn(data) ||
      std::isfinite(learner.loss.OnMargins().AtLabel(1).minimisers().low))
    return {};
  const Eigen::ArrayXd counts = ClassCounts(data);
  if ((1 - counts / counts.sum()).pow(samples).sum() < kNegligible) return {};
  Eigen::Index rarest = 0;
  const double rows = counts.minCoeff(&rarest);
  return fmt::format(
      "a training set of {:.0f} samples may lack a class, such as '{}' with its {} row(s); such a "
      "{} "
      "counts in the error rate, but not in test_loss, which it would make infinite",
      samples, ClassName(data, rarest), rows, counts.size() == 2 ? "training set" : "class");
}

}  // namespace replicurve
