#include "validation/real_data/scores.h"

#include <Eigen/LU>
#include <cmath>

#include "base/numbers.h"
#include "validation/real_data/fitter.h"
#include "validation/statistics/errors.h"
#include "validation/train/test_set.h"

namespace replicurve {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;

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

void AddSoftmaxScores(const ArrayXXd& outputs, const ArrayXXd& one_hot,
                      Quantities<double>& measured) {
  const ArrayXXd shifted = outputs.colwise() - outputs.rowwise().maxCoeff();
  const ArrayXXd odds = shifted.exp();
  const ArrayXd totals = odds.rowwise().sum();
  measured.test_brier = (odds.colwise() / totals - one_hot).square().rowwise().sum().mean();
  // A class that the training set lacks has the probability 0.
  const ArrayXd own = (shifted * one_hot).rowwise().sum();
  measured.test_loss =
      own.minCoeff() <= -kUnboundedMargin ? kInfinity : (totals.log() - own).mean();
}

}  // namespace

void AddScores(const DataSet& data, const Learner& learner, const Eigen::MatrixXd& outputs,
               std::span<const Eigen::Index> test, Quantities<double>& measured) {
  const ArrayXXd f = outputs(test, Eigen::indexing::all);
  if (data.classifies())
    MeasureRecall(data.labels(test, Eigen::indexing::all).transpose(), f.transpose(), measured);
  if (learner.IsSoftmaxOn(data))
    return AddSoftmaxScores(f, data.labels(test, Eigen::indexing::all), measured);
  const Problem problem = ProblemOf(data, learner);
  const bool classes = problem.teacher.classifies();
  measured.test_loss = 0;
  for (Eigen::Index k = 0; k < f.cols(); ++k)
    measured.test_loss += MeanLoss(problem, f.col(k), TargetsOf(data, problem, test, k).labels);
  if (classes && measured.test_loss >= kUnboundedMargin) measured.test_loss = kInfinity;
  if (!data.classifies() || f.cols() > 1) return;

  const ArrayXd positive = (data.labels(test, 0).array() + 1) / 2;
  if (problem.loss.logit_scale() == 0) return;
  const ArrayXd log_odds = problem.loss.logit_scale() * f.col(0);
  measured.test_brier = (Expit(log_odds) - positive).square().mean();
  const bool unbounded = f.abs().maxCoeff() >= kUnboundedMargin;
  measured.calibration_slope = unbounded ? 0 : CalibrationSlope(log_odds, positive);
}

}  // namespace replicurve
