#include "replicurve/solver.h"

#include <cmath>
#include <optional>
#include <utility>

#include "base/numbers.h"
#include "base/refuse.h"
#include "theory/bayes/curve.h"
#include "theory/dynamics/gradient_flow.h"
#include "theory/numerics/scan.h"
#include "theory/numerics/searches.h"
#include "theory/replica/saddle_point.h"
#include "theory/ridge/square_loss.h"

namespace replicurve {
namespace {

// These have equations of their own, and no counterpart in the general ones.
bool HasVariant(const Problem& problem) {
  return std::isfinite(problem.time) || problem.ensemble > 0 || problem.shift;
}

// The error is explicit in the resolution, so that searches need no inner solve.
bool HasExplicitError(const Problem& problem) {
  return problem.IsRidgeRegression() && std::isinf(problem.time) && problem.ensemble <= 1 &&
         !problem.shift;
}

// A ridge acts on the modes that n samples resolve; below a share of this it no longer matters.
double FinestRidge(const Spectrum& spectrum, double samples) {
  const double kappa = SolveSquareLoss(spectrum, {samples}).kappa;
  return kappa > 0 ? kappa : samples * spectrum.smallest_eigenvalue();
}

}  // namespace

double ErrorOf(const Problem& problem, const Solution& solution) {
  if (problem.shift) return solution.shifted_mse;
  return problem.teacher.classifies() ? solution.test_error_rate : solution.test_mse;
}

struct Solver::State {
  Solution SolveRidgeRegression(const Problem& problem) {
    if (std::isfinite(problem.time)) return SolveGradientFlow(spectrum, problem);
    const Solution solution = SolveSquareLoss(spectrum, problem, resolution * trend);
    const double ratio = solution.resolution / std::exchange(resolution, solution.resolution);
    trend = ratio > 0.3 && ratio < 3 ? ratio : 1;
    return solution;
  }

  Spectrum spectrum;
  SaddlePointSolver saddle_point{spectrum};
  std::optional<BayesCurve> bayes;
  double resolution = 0;  // Of the last ridge regression.
  double trend = 1;       // That over the one before.
};

Solver::Solver(const Spectrum& spectrum) : state_(std::make_unique<State>(State{spectrum})) {}

Solver::~Solver() = default;

Solution Solver::Solve(const Problem& problem) {
  if (!problem.IsRidgeRegression()) return SolveSaddlePoint(problem);
  Check(state_->spectrum, problem);
  return state_->SolveRidgeRegression(problem);
}

Solution Solver::SolveSaddlePoint(const Problem& problem) {
  Check(state_->spectrum, problem);
  if (HasVariant(problem)) return state_->SolveRidgeRegression(problem);
  if (!problem.bayes) return state_->saddle_point.Solve(problem);
  if (!state_->bayes || !state_->bayes->Covers(problem)) {
    state_->bayes.emplace(state_->spectrum, problem.teacher, problem.noise);
  }
  return state_->bayes->Solve(problem.samples);
}

// An inverse time acts much like a ridge per sample.
double Solver::BestTime(Problem problem) {
  const Spectrum& spectrum = state_->spectrum;
  problem.time = 1;
  Check(spectrum, problem);
  if (problem.samples == 0) return 0;
  // Where the end of training is out of range, the search ends far past the time 1 / best ridge.
  const double finest = FinestRidge(spectrum, problem.samples);
  const bool ends = finest > 0;
  const RidgeRange rates{
      .low = 1e-4 *
             (ends ? finest : replicurve::BestRidge(spectrum, problem.samples, problem.noise)) /
             problem.samples,
      .high = 10 * (spectrum.largest_eigenvalue() + spectrum.trace() / problem.samples),
      .includes_infinity = true};
  if (!(rates.low > 0)) return kNan;
  return 1 / SearchRidge(
                 [&](double rate) {
                   if (rate == 0 && !ends && problem.ridge == 0) return kInfinity;
                   problem.time = 1 / rate;
                   return rate == 0 ? Solve(problem).test_mse : FlowTestError(spectrum, problem);
                 },
                 rates);
}

double Solver::BestRidge(Problem problem) {
  const Spectrum& spectrum = state_->spectrum;
  if (problem.bayes || !problem.loss.convex()) {
    Refuse("there is no best ridge for {}: its error does not depend on one",
           problem.bayes ? "the Bayes-optimal student" : "the " + problem.loss.name() + " loss");
  }
  problem.ridge = 1;
  Check(spectrum, problem);
  if (HasExplicitError(problem))
    return replicurve::BestRidge(spectrum, problem.samples, problem.noise);

  const bool has_limit = !(problem.intercept && problem.teacher.balance != 0.5);
  const RidgeRange range{
      .low = 1e-8 * FinestRidge(spectrum, problem.samples),
      .high = (has_limit ? 1e4 : 1e2) * state_->saddle_point.StrongRidge(problem),

      .includes_infinity = has_limit};
  if (!(range.low > 0)) return kNan;
  return SearchRidge(
      [&](double ridge) {
        problem.ridge = ridge;
        return ErrorOf(problem, Solve(problem));
      },
      range);
}

SampleSize Solver::SamplesForTarget(Problem problem, double target, bool best_ridge) {
  const Spectrum& spectrum = state_->spectrum;
  problem.samples = 1;
  if (best_ridge) problem.ridge = 1;
  Check(spectrum, problem);
  if (!(target >= 0)) Refuse("the target error must be at least 0, not {}", target);
  if (HasExplicitError(problem)) {
    return replicurve::SamplesForTarget(
        spectrum, best_ridge ? std::nullopt : std::optional(problem.ridge), problem.noise, target);
  }
  const LabelModel labels(problem.teacher, spectrum.signal(), problem.noise);
  const double learnable = spectrum.signal() - spectrum.unlearnable();
  const Overlaps perfect{.m = Jet(learnable),
                         .q = Jet(learnable),
                         .excess = Jet(spectrum.unlearnable()),
                         .orthogonal = Jet(learnable * spectrum.unlearnable() / spectrum.signal())};
  const bool known_floor = !problem.shift && problem.teacher.link != Link::kAbs &&
                           problem.teacher.link != Link::kMixture;
  const double floor =
      problem.teacher.classifies() ? ErrorRate(labels, perfect) : MeanSquaredError(labels, perfect);
  if (known_floor && floor > 0 && target <= floor) return {Status::kUnreachable};

  const auto error = [&](double samples) {
    problem.samples = samples;
    if (best_ridge) problem.ridge = BestRidge(problem);
    return std::isnan(problem.ridge) ? kNan : ErrorOf(problem, Solve(problem));
  };
  const double largest = std::isfinite(spectrum.rank()) ? 1e7 * spectrum.rank() : 1e12;
  const bool monotone = best_ridge || problem.bayes;
  return SearchSize(error, target, largest, monotone ? 1.5 : kScanStep);
}

}  // namespace replicurve
