#include "app/commands/curves/point_solver.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/refuse.h"
#include "theory/infinite_size.h"
#include "theory/numerics/searches.h"

namespace replicurve {
namespace {

// 1.1 * 100 is 110.00000000000001.
double SnappedToWhole(double x) {
  return std::abs(x - std::round(x)) <= 4 * kEpsilon * x ? std::round(x) : x;
}

}  // namespace

PointSolver::PointSolver(const Plan& plan, const Grid& grid, const Spectrum& inputs,
                         std::optional<RandomFeatures> features)
    : plan_(plan),
      size_(grid.axes().back()),
      input_noise_(grid.Find(kInputNoise)),
      dropout_(grid.Find(kDropout)),
      inputs_(inputs),
      features_(std::move(features)),
      spectrum_(inputs) {
  SetWidth(width());
  for (const Grid::Axis& axis : grid.axes()) {
    if (axis.asks_for_best && axis.parameter->hyperparameter) searched_.push_back(&axis);
  }
}

void PointSolver::SetWidth(double width) {
  if (features_) {
    features_->width = width;
    spectrum_ = FeatureSpectrum(inputs_, *features_);
  }
  solver_.emplace(spectrum_);
}

Status PointSolver::FindSize(std::size_t point, Problem& problem) {
  switch (plan_.size) {
    case Plan::Size::kRatio:
      if (std::isinf(inputs_.rank()))
        Refuse("--sample-ratio needs a finite spectrum; give --samples, or a power law's --modes");
      problem.samples = SnappedToWhole(size_.At(point) * inputs_.rank());
      break;
    case Plan::Size::kTarget: {
      const SampleSize found = solver_->SamplesForTarget(problem, size_.At(point), open_);
      problem.samples = plan_.whole_samples
                            ? std::max(std::ceil(SnappedToWhole(found.samples)), 1.0)
                            : found.samples;
      if (found.status != Status::kOk) return found.status;
      break;
    }
    case Plan::Size::kBudget: {
      const double best = BestWidth(point, problem);
      if (std::isnan(best)) return Status::kNotConverged;
      SetWidth(best);
      problem.samples = size_.At(point) / best;
      break;
    }
    case Plan::Size::kSamples:
      break;
  }
  if (plan_.whole_samples) {
    if (std::isinf(problem.samples))
      Refuse("validate needs a finite size; predict gives the limit");
    if (problem.samples < 0.5)
      Refuse("validate needs at least one sample, not {}", problem.samples);
    problem.samples = std::round(problem.samples);
  }
  return Status::kOk;
}

Solution PointSolver::SolveAtSize(std::size_t point, Problem& problem) {
  // Averaged over the noise on its features, the square loss gains a ridge of n times its variance.
  const double dropped = dropout_ != nullptr ? dropout_->At(point) : 0;
  const double variance = (input_noise_ != nullptr ? input_noise_->At(point) : 0) +
                          (dropped > 0 ? dropped / (1 - dropped) * spectrum_.trace() /
                                             (features_ ? width() : spectrum_.rank())
                                       : 0);
  added_ridge_ = std::isinf(problem.samples) ? 0 : problem.samples * variance;
  problem.ridge += added_ridge_;
  if (!solver_->Tune(problem, open_, best_))
    return Solution(problem.IsRidgeRegression() ? Status::kOutOfRange : Status::kNotConverged);
  if (std::isinf(problem.samples)) return SolveAtInfiniteSize(spectrum_, problem, variance);
  return solver_->Solve(problem);
}

// Over widths from 1 to the whole budget.
double PointSolver::BestWidth(std::size_t point, const Problem& problem) {
  const double budget = size_.At(point);
  if (budget <= 1) Refuse("--budget is the width times the samples, and must be above 1");
  const auto error = [&](double width) {
    SetWidth(std::clamp(width, 1.0, budget));
    Problem split = problem;
    split.samples = budget / this->width();
    const Solution solution = SolveAtSize(point, split);
    return ErrorOf(split, solution);
  };
  return std::clamp(SearchBest(error, {.low = 0.4, .high = 2 * budget, .includes_infinity = true}),
                    1.0, budget);
}

// The exponent is -d log(error) / d log(x). A best hyperparameter is held fixed, since at an
// optimum its change has no effect to first order.
double PointSolver::LocalExponent(const Problem& problem) {
  constexpr double kStep = 1e-4;
  const double own_width = width();
  const auto log_error = [&](double factor) {
    Problem moved = problem;
    if (plan_.HasExponentIn(kSamples)) {
      moved.samples *= factor;
      moved.ridge += added_ridge_ * (factor - 1);
    }
    if (plan_.HasExponentIn(kTime)) moved.Set(Hyperparameter::kTime, moved.time() * factor);
    if (plan_.HasExponentIn(kWidth)) SetWidth(std::max(own_width * factor, 1.0));
    const Solution solution = solver_->Solve(moved);
    return std::log(std::isnan(solution.excess_mse) || moved.shift ? ErrorOf(moved, solution)
                                                                   : solution.excess_mse);
  };
  const auto slope = [&](double step) {
    const double lower = plan_.HasExponentIn(kWidth) && own_width < std::exp(step) ? 0 : step;
    return (log_error(std::exp(-lower)) - log_error(std::exp(step))) / (lower + step);
  };
  double exponent = slope(kStep);
  // A flow's error may have too few digits for a slope, and then a longer step gives another one.
  if (std::isfinite(problem.time()) && !(std::abs(slope(3 * kStep) - exponent) < 1e-4))
    exponent = kNan;
  if (plan_.HasExponentIn(kWidth)) SetWidth(own_width);
  return exponent;
}

double PointSolver::best(Hyperparameter parameter) const {
  const auto found = std::ranges::find(open_, parameter);
  return found == open_.end() ? kNan : best_[found - open_.begin()];
}

Solution PointSolver::Solve(std::size_t point, Problem& problem) {
  open_.clear();
  for (const Grid::Axis* axis : searched_) {
    if (axis->At(point) == kBest) open_.push_back(*axis->parameter->hyperparameter);
  }
  best_.assign(open_.size(), kNan);
  if (const Status status = FindSize(point, problem); status != Status::kOk)
    return Solution(status);
  Solution solution = SolveAtSize(point, problem);
  if (plan_.exponent != nullptr && solution.status == Status::kOk &&
      !(std::isinf(problem.samples) &&
        (plan_.HasExponentIn(kSamples) || plan_.circumstances.perturbed)))
    solution.local_exponent = LocalExponent(problem);
  return solution;
}

}  // namespace replicurve
