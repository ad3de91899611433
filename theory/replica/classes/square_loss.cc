// The square loss has the curvature 1 in every output. So V is a number, the resolution t is that
// of ridge regression, and the equations for M and Q are linear. Below, a1 = sum p h, a2 = sum p
// h^2, and gamma = df2 / n.

#include "theory/replica/classes/square_loss.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "theory/numerics/normal_nodes.h"
#include "theory/ridge/square_loss.h"

namespace replicurve {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

// What ridge regression does with any labels.
struct Regression {
  SpectralSums sums;
  double amplification;  // gamma / (1 - gamma)
  double v;
};

double MeanOfLargestNormal(int count) {
  double mean = 0;
  for (const auto [z, weight] : NormalTrapezoid<141>(0.125))
    mean += weight * count * z * std::pow(NormalCdf(z), count - 1);
  return mean;
}

// The labels' best linear predictor is `gain` times the teacher. What it leaves is noise.
void FitArgmax(const Spectrum& spectrum, const Problem& problem, const Regression& regression,
               Solution& solution) {
  const ManyClasses& classes = *problem.teacher.law.many_classes();
  const auto& [sums, amplification, v] = regression;
  const double count = classes.count;
  const double rho = spectrum.signal();
  const double field = rho + problem.noise;
  const double gain = MeanOfLargestNormal(classes.count) / ((count - 1) * std::sqrt(field));
  const double unexplained = 1 / count - Square(gain) * (rho - sums.power_gg);
  const double variance = amplification * unexplained;
  solution.m = gain * sums.power_h;
  solution.q = Square(gain) * sums.power_hh + variance;
  const double aside = std::max(sums.power_hh - Square(sums.power_h) / field, 0.0);
  const SymmetricFields fields{solution.m / std::sqrt(field),
                               std::sqrt(Square(gain) * aside + variance)};
  solution.test_error_rate = ErrorRate(classes, fields);
  solution.train_error_rate = ErrorRate(classes, fields, v);
  // Without an intercept nothing predicts the labels' constant sum.
  solution.test_loss =
      (1 + amplification) * ((count - 1) * unexplained + (problem.intercept ? 0 : 1 / count)) / 2;
}

// With C the labels' second moment, or with an intercept their covariance, and P the centring,
//
//   E = (1 + a1 C P)^-1,    M = 1 - E,    Q = [gamma E C E' + a2 E C P C E'] / (1 - gamma).
void FitMixture(const Problem& problem, const Regression& regression, Effort effort,
                Solution& solution) {
  const ManyClasses& classes = *problem.teacher.law.many_classes();
  const auto& [sums, amplification, v] = regression;
  const VectorXd shares = SharesOf(classes);
  const MatrixXd identity = MatrixXd::Identity(classes.count, classes.count);
  const MatrixXd centring = Centring(classes.count);
  MatrixXd moment = shares.asDiagonal();
  if (problem.intercept) moment -= shares * shares.transpose();
  const MatrixXd missed = (identity + sums.power_h * moment * centring).inverse();
  const MatrixXd learned = missed * moment * centring;
  const MatrixXd bias = missed * moment * missed.transpose();
  const MatrixXd q =
      amplification * bias + (1 + amplification) * sums.power_hh * learned * learned.transpose();
  MatrixXd means = sums.power_h * learned;
  solution.m = means.trace() / (classes.count - 1);
  solution.q = (centring * q).trace() / (classes.count - 1);
  solution.test_loss = (bias.trace() + q.trace()) / 2;
  if (classes.shares.empty()) {
    const SymmetricFields fields{solution.m, std::sqrt(solution.q)};
    solution.test_error_rate = ErrorRate(classes, fields);
    solution.train_error_rate = ErrorRate(classes, fields, v);
    return;
  }
  if (problem.intercept) means.colwise() += missed * shares;
  const VectorXd rates = ErrorRates(means, q, effort);
  solution.test_error_rate = shares.dot(rates);
  for (const double rate : rates) solution.class_recall.push_back(1 - rate);
  solution.train_error_rate =
      std::isinf(v) ? 0 : shares.dot(ErrorRates(means + v * identity, q, effort));
}

}  // namespace

Solution SolveOneHotRegression(const Spectrum& spectrum, const Problem& problem, Effort effort) {
  constexpr double kAtPeak = 1e100;  // An amplification that leaves only the variance.
  const Solution ridge =
      SolveSquareLoss(spectrum, {.samples = problem.samples, .ridge = problem.ridge});
  if (IsFailure(ridge.status)) return Solution(ridge.status);
  const SpectralSums sums = spectrum.Sums(ridge.resolution);
  const Regression regression{sums, std::min(sums.modes_hh / ridge.spare_samples, kAtPeak),
                              ridge.v};

  Solution solution(Status::kOk);
  if (problem.teacher.law.is_mixture()) {
    FitMixture(problem, regression, effort, solution);
  } else {
    FitArgmax(spectrum, problem, regression, solution);
  }
  solution.train_loss = solution.test_loss / Square(1 + ridge.v);
  if (regression.amplification == kAtPeak) solution.test_loss = solution.q = kInfinity;
  solution.v = ridge.v;
  solution.effective_dimension = ridge.effective_dimension;
  solution.resolution = ridge.resolution;
  solution.spare_samples =
      ridge.replicon * std::min(problem.samples, Square(sums.modes_h) / sums.modes_hh);
  solution.residual = 0;
  return solution;
}

}  // namespace replicurve
