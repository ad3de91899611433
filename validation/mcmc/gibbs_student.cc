#include "validation/mcmc/gibbs_student.h"

#include <array>
#include <cmath>

#include "base/numbers.h"
#include "replicurve/estimate.h"
#include "validation/mcmc/samplers.h"
#include "validation/optimise/minimise.h"

namespace replicurve {
namespace {

using Eigen::VectorXd;

constexpr int kFirstDraws = 60;
constexpr int kMostDraws = 2000;
constexpr double kGelmanRubin = 1.05;

struct Chain {
  VectorXd mean;
  Estimate energy;
  Estimate m;
  Estimate q;
  Estimate distance;
  Estimate intercept;
  Estimate error_rate;
  Estimate squared_error;
  Estimate loss;
};

bool Agree(const Estimate& a, const Estimate& b) {
  const double within = (Square(a.standard_error()) + Square(b.standard_error())) *
                        static_cast<double>(a.count()) / 2;
  const double between = Square(a.mean() - b.mean()) / 2;
  return between <= (Square(kGelmanRubin) - 1) * within;
}

// The minimum of the objective. A loss without a scale starts from a support-vector machine, at the
// prior's own length.
std::optional<VectorXd> Start(Objective objective, double temperature,
                              const StopPoint& stop_point) {
  const bool has_scale = !objective.loss.piecewise_constant();
  const VectorXd precision = objective.ridge / temperature;
  if (!has_scale) {
    objective.loss = objective.loss.convex() ? Loss::Hinge().AsConstraint() : Loss::Hinge();
    objective.ridge = precision * (1e-2 * precision.cwiseInverse().sum());
  }
  Fit fit{VectorXd::Zero(objective.inputs.rows()), VectorXd::Zero(objective.inputs.cols())};
  if (!Minimise(objective, fit, stop_point)) return {};
  if (has_scale) return fit.weights;
  return fit.weights *
         std::sqrt(static_cast<double>(precision.size()) / fit.weights.cwiseAbs2().dot(precision));
}

// Measures a draw, and the posterior mean. The gap between the two chains' means estimates the
// sampling error in the latter, which is subtracted.
Quantities<double> MeasureChains(const Problem& problem, const std::array<Chain, 2>& chains,
                                 double untouched_variance, const TestSet& test_set) {
  const auto both = [&](Estimate Chain::*field) {
    return ((chains[0].*field).mean() + (chains[1].*field).mean()) / 2;
  };
  const double b = both(&Chain::intercept);
  Quantities<double> measured =
      test_set.Measure(problem, {both(&Chain::m), both(&Chain::q) + untouched_variance,
                                 both(&Chain::distance) + untouched_variance, b});
  StudentSummary centre = test_set.Summarise((chains[0].mean + chains[1].mean) / 2, b);
  const double sampling_error = (chains[0].mean - chains[1].mean).squaredNorm() / 4;
  centre.q -= sampling_error;
  centre.distance -= sampling_error;
  const Quantities<double> of_mean = test_set.Measure(problem, centre);
  measured.posterior_mean_error_rate = of_mean.test_error_rate;
  measured.posterior_mean_mse = of_mean.test_mse;
  measured.q = centre.q;
  measured.coefficient_variance = of_mean.coefficient_variance;
  measured.train_error_rate = both(&Chain::error_rate);
  measured.train_mse = both(&Chain::squared_error);
  measured.train_loss = both(&Chain::loss);
  return measured;
}

}  // namespace

Outcome TrainGibbsStudent(const Problem& problem, const Targets& labels,
                          const GaussianFeatures& features, const Coordinates& coordinates,
                          const TestSet& test_set, RandomStream& random,
                          const StopPoint& stop_point) {
  const Objective objective = coordinates.ObjectiveOf(problem, labels);
  const std::optional<VectorXd> start = Start(objective, problem.temperature(), stop_point);
  if (!start) return {};
  const Sampler sampler = problem.loss.piecewise_constant()
                              ? BilliardSampler(objective, problem.temperature())
                              : HamiltonianSampler(objective, problem.temperature(), *start);
  const auto run = [&](VectorXd& weights, int draws) {
    Chain chain{.mean = VectorXd::Zero(features.dimension())};
    for (int i = -draws / 2; i < draws; ++i) {
      stop_point();
      sampler(weights, random, i < 0);
      if (i < 0) continue;
      const VectorXd whitened = coordinates.Whitened(problem, weights);
      const StudentSummary draw = test_set.Summarise(whitened, coordinates.Intercept(weights));
      Quantities<double> training;
      MeasureTraining(problem, objective.inputs.transpose() * weights, labels, training);
      chain.mean += whitened / draws;
      chain.energy.Add(objective.TotalLoss(objective.Arguments(weights)) +
                       objective.Penalty(weights));
      chain.m.Add(draw.m);
      chain.q.Add(draw.q);
      chain.distance.Add(draw.distance);
      chain.intercept.Add(draw.intercept);
      chain.error_rate.Add(training.train_error_rate);
      chain.squared_error.Add(training.train_mse);
      chain.loss.Add(training.train_loss);
    }
    return chain;
  };

  std::array<VectorXd, 2> weights = {*start, *start};
  for (int draws = kFirstDraws; draws <= kMostDraws; draws *= 2) {
    const std::array chains = {run(weights[0], draws), run(weights[1], draws)};
    const bool moved = chains[0].q.standard_error() > 0 && chains[1].q.standard_error() > 0;
    if (moved && Agree(chains[0].energy, chains[1].energy) && Agree(chains[0].m, chains[1].m) &&
        Agree(chains[0].q, chains[1].q)) {
      // The modes that no point touches keep their prior.
      return MeasureChains(problem, chains,
                           problem.ridge > 0
                               ? problem.temperature() * features.untouched_trace() / problem.ridge
                               : 0,
                           test_set);
    }
  }
  return {};
}

Outcome SampleUnderFlatPrior(const Problem& problem, const Targets& labels, ConvexStudent& convex,
                             const ConvexStudent::Measurer& measure, RandomStream& random) {
  // The weights can give the points any outputs, so those are the coordinates. They are all alike,
  // and a few stand for the rest.
  constexpr Eigen::Index kOutputs = 32;
  const bool classes = problem.teacher.classifies();
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(kOutputs, kOutputs);
  const VectorXd zero = VectorXd::Zero(kOutputs);
  VectorXd outputs = VectorXd::Constant(kOutputs, problem.loss.minimisers().low);
  const Objective objective{identity, VectorXd::Ones(kOutputs), zero, problem.loss, zero};
  const Sampler sampler = HamiltonianSampler(objective, problem.temperature(), outputs);
  VectorXd drawn(kOutputs * kFirstDraws);
  for (int i = -kFirstDraws / 2; i < kFirstDraws; ++i) {
    sampler(outputs, random, i < 0);
    if (i >= 0) drawn.segment(i * kOutputs, kOutputs) = outputs;
  }

  // The posterior mean is the shortest fit to the mean outputs.
  Problem mean = problem;
  mean.student = Minimiser{};
  if (!classes && !problem.loss.even()) mean.loss = problem.loss.Shifted(drawn.mean());
  Outcome outcome = convex.Train(mean, labels, measure);
  if (!outcome) return {};
  MeasureTraining(problem, drawn, {VectorXd::Constant(drawn.size(), classes ? 1 : 0)}, *outcome);
  outcome->test_mse = outcome->test_loss = kInfinity;
  if (problem.teacher.law.is_linear()) outcome->excess_mse = kInfinity;
  if (classes)
    outcome->test_error_rate = outcome->test_sensitivity = outcome->test_specificity =
        outcome->test_auc = 0.5;
  return outcome;
}

}  // namespace replicurve
