#include "validation/real_data/scores.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "validation/real_data/softmax.h"
#include "validation/statistics/errors.h"
#include "validation/train/test_set.h"

namespace replicurve {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

ArrayXd Expit(const ArrayXd& x) { return (1 + (-x).exp()).inverse(); }

// The slope of a logistic regression of the outcomes on the student's log-odds (Cox 1958). It is 1
// for a calibrated student, and less for an overconfident one. NaN if the outcomes are separable.
double CalibrationSlope(const ArrayXd& log_odds, const ArrayXd& positive) {
  const ArrayXd x = log_odds - log_odds.mean();
  Eigen::Vector2d fit = Eigen::Vector2d::Zero();
  for (int i = 0; i < 25; ++i) {
    const ArrayXd p = Expit(fit(0) + fit(1) * x);
    const ArrayXd w = p * (1 - p);
    const Eigen::Matrix2d hessian{{w.sum(), (w * x).sum()},
                                  {(w * x).sum(), (w * x.square()).sum()}};
    const Eigen::Vector2d step =
        hessian.inverse() * Eigen::Vector2d((positive - p).sum(), ((positive - p) * x).sum());
    fit += step;
    if (std::abs(step(1)) <= 1e-4 * std::abs(fit(1))) return fit(1);
  }
  return kNan;
}

// The test points whose loss counts.
Rows PointsOfKnownClasses(const DataSet& data, const Rows& ruled_out, std::span<const Index> test) {
  if (std::ssize(ruled_out) + 1 >= data.labels.cols() && !ruled_out.empty()) return {};
  Rows points(test.begin(), test.end());
  std::erase_if(points, [&](Index point) {
    return std::ranges::any_of(ruled_out, [&](Index k) { return data.labels(point, k) > 0; });
  });
  return points;
}

// An unbounded output has no loss where it is right, and an infinite one where it is wrong.
double TestLoss(const DataSet& data, const Problem& problem, const FittedOutputs& student,
                const Rows& points) {
  const Eigen::MatrixXd outputs = student.At(points);
  double loss = 0;
  for (Index k = 0; k < outputs.cols(); ++k) {
    const Eigen::VectorXd labels = TargetsOf(data, problem, points, k).labels;
    if (std::isfinite(student.scales(k))) {
      loss += MeanLoss(problem, outputs.col(k), labels);
    } else if ((labels.array() * outputs.col(k).array() < 0).any()) {
      return kInfinity;
    }
  }
  return loss;
}

}  // namespace

void AddScores(const DataSet& data, const Learner& learner, const FittedOutputs& student,
               std::span<const Index> test, Quantities<double>& measured) {
  using Eigen::indexing::all;
  const Eigen::MatrixXd labels = data.labels(test, all);
  if (data.classifies())
    MeasureRecall(labels.transpose(), student.direction(test, all).transpose(), measured);
  const Rows counted = PointsOfKnownClasses(data, student.ruled_out, test);
  if (learner.IsSoftmaxOn(data)) {
    const SoftmaxOf softmax(student.At(test), labels);
    measured.test_brier = (softmax.probabilities - labels.array()).square().rowwise().sum().mean();
    if (!counted.empty()) {
      measured.test_loss = softmax.losses.isFinite().select(softmax.losses, 0).sum() /
                           static_cast<double>(counted.size());
    }
    return;
  }
  const Problem problem = ProblemOf(data, learner);
  if (!counted.empty()) measured.test_loss = TestLoss(data, problem, student, counted);
  const double logit_scale = problem.loss.logit_scale();
  if (!data.classifies() || labels.cols() > 1 || logit_scale == 0) return;

  const ArrayXd positive = (labels.array() + 1) / 2;
  measured.test_brier = (Expit(logit_scale * student.At(test)) - positive).square().mean();
  if (!student.ruled_out.empty()) return;  // A constant output has no slope.
  const double scale = student.scales(0);
  measured.calibration_slope =
      std::isinf(scale)
          ? 0
          : CalibrationSlope(logit_scale * student.direction(test, 0), positive) / scale;
}

}  // namespace replicurve
