#include "theory/bayes/curve.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "base/refuse.h"
#include "model/labels/odds.h"
#include "theory/numerics/scan.h"

namespace replicurve {
namespace {

// Distances in ln q^ from the prior's own scales.
constexpr double kFoldsWithin = 10;  // Every fold of the curve is nearer than this.
constexpr double kLimitAt = 80;      // Here the curve is at its limit, to rounding.

constexpr double kLargestSize = 1e18;  // Of an infinite spectrum's scan.

}  // namespace

double BayesCurve::Point::FreeEnergy(double n) const {
  const double doubt = weights.mmse - weights.unlearnable;
  const double misfit = doubt > 0 ? std::exp(log_q_hat) * doubt / 2 : 0;
  return label_entropy + (weights.information - misfit) / n;
}

BayesCurve::BayesCurve(const Spectrum& spectrum, const Teacher& teacher, double noise)
    : labels_(ModelOf(teacher, spectrum.signal(), noise)),
      noise_(noise),
      prior_(PriorOf(spectrum, teacher)),
      finite_(std::isfinite(prior_->unknown_weights())) {
  const double first = std::log(prior_->first_scale());
  const double last = std::log(prior_->last_scale());
  const double stop = std::min(last + kLimitAt, std::log(prior_->largest_q_hat()));
  for (double x = first - kLimitAt; x < stop;) {
    const Point& point = points_.emplace_back(At(x));
    if (std::isnan(point.samples))
      Refuse("the labels' formula is too irregular for the Bayes-optimal student's averages");
    if (point.samples == 0 || (!finite_ && point.samples > kLargestSize)) break;
    const double outside = std::max(first - x, x - last) - kFoldsWithin;
    x += outside > 0 ? std::min(1 + outside / 4, 4.0) : 0.25;
  }
  RefineTurns();
}

BayesCurve::Point BayesCurve::At(double log_q_hat) const {
  const double q_hat = std::exp(log_q_hat);
  const WeightPosterior weights = prior_->At(q_hat);
  const LabelInformation information = labels_->Information(weights.q, weights.mmse);
  return {log_q_hat, q_hat / information.fisher, weights, information.entropy};
}

BayesCurve::Point BayesCurve::Exact() const {
  Point exact = points_.back();
  exact.weights.mmse = 0;
  exact.label_entropy = labels_->Information(exact.weights.q, 0).entropy;
  return exact;
}

void BayesCurve::RefineTurns() {
  for (std::size_t i = 1; i + 1 < points_.size(); ++i) {
    const auto [low, high] = std::minmax(points_[i - 1].samples, points_[i + 1].samples);
    const bool peak = Exceeds(points_[i].samples, high);
    if (!peak && !Exceeds(low, points_[i].samples)) continue;
    const auto height = [&](double x) { return (peak ? -1 : 1) * At(x).samples; };
    points_[i] = At(FindMinimum(height, points_[i - 1].log_q_hat, points_[i].log_q_hat,
                                points_[i + 1].log_q_hat));
    turns_.push_back(points_[i].samples);
  }
}

std::vector<BayesCurve::Point> BayesCurve::Branches(double samples) const {
  std::vector<Point> branches;
  const auto on_plateau = [&](const Point& point) {
    return std::abs(point.samples / samples - 1) <= labels_->accuracy();
  };
  if (!Exceeds(samples, onset())) {
    Point& blind = branches.emplace_back(points_.front());
    blind.weights = {0, labels_->signal, std::exp(blind.log_q_hat) * labels_->signal / 2};
  }
  for (std::size_t i = 1; i < points_.size(); ++i) {
    const Point& before = points_[i - 1];
    const Point& after = points_[i];
    if (!(before.samples < samples && samples <= after.samples)) continue;
    if (on_plateau(before) || (on_plateau(after) && on_plateau(points_.back()))) continue;
    const auto miss = [&](double x) { return std::log(At(x).samples / samples); };
    branches.push_back(At(FindRoot(miss, before.log_q_hat, after.log_q_hat, 1e-12)));
  }
  if (finite_ && !Exceeds(points_.back().samples, samples)) branches.push_back(Exact());
  return branches;
}

Loss::Interval BayesCurve::Coexistence() const {
  std::vector<double> ends = turns_;
  const Point& last = points_.back();
  if (!Exceeds(last.samples, points_.rbegin()[1].samples)) ends.push_back(last.samples);
  if (turns_.size() == 1 && Exceeds(onset(), turns_.front())) ends.push_back(onset());
  if (ends.empty()) return {kNan, kNan};
  return {std::ranges::min(ends), std::ranges::max(ends)};
}

Solution BayesCurve::Solve(double samples) const {
  const std::vector<Point> branches = Branches(samples);
  if (branches.empty()) return Solution(Status::kOutOfRange);
  const auto free_energy = [samples](const Point& point) { return point.FreeEnergy(samples); };
  const auto rates_at = [this](const Point& point) {
    const double q = std::max(point.weights.q, 1e-100 * labels_->signal);
    const Overlaps overlaps{.m = Jet(q),
                            .q = Jet(q),
                            .orthogonal = Jet(q * point.weights.mmse / labels_->signal),
                            .intercept = Jet(HalfLogOdds(labels_->teacher.balance))};
    return labels_->BayesRates(overlaps);
  };
  const auto best = std::ranges::min_element(branches, {}, free_energy);
  const double q = best->weights.q;
  const double mmse = best->weights.mmse;
  if (std::isnan(q)) return Solution(Status::kNotConverged);

  Solution solution(Status::kOk);
  solution.branch = branches.size() == 1         ? Branch::kUnique
                    : best == branches.begin()   ? Branch::kUninformed
                    : best + 1 == branches.end() ? Branch::kInformed
                                                 : Branch::kIntermediate;
  const auto [error_rate, rates] = rates_at(*best);
  solution.test_error_rate = error_rate;
  rates.CopyTo(solution);
  solution.test_mse = labels_->LeastSquaredError(q, mmse);
  if (labels_->teacher.law.is_linear()) solution.excess_mse = mmse;
  if (!labels_->teacher.has_variance() && noise_ > 0 && !labels_->teacher.classifies())
    solution.test_mse = kInfinity;
  solution.m = solution.q = q;
  solution.mmse = mmse;
  solution.resolution = q == 0      ? kInfinity
                        : mmse == 0 ? 0
                                    : prior_->Resolution(std::exp(best->log_q_hat));
  solution.free_energy = free_energy(*best);
  solution.residual = q > 0 && best->log_q_hat < points_.back().log_q_hat
                          ? std::abs(best->samples / samples - 1)
                          : 0;
  solution.uninformed_error_rate =
      best == branches.begin() ? error_rate : rates_at(branches.front()).first;
  solution.uninformed_mmse = branches.front().weights.mmse;
  solution.uninformed_free_energy = free_energy(branches.front());
  solution.informed_error_rate =
      best + 1 == branches.end() ? error_rate : rates_at(branches.back()).first;
  solution.informed_mmse = branches.back().weights.mmse;
  solution.informed_free_energy = free_energy(branches.back());

  // A finite system rounds a transition off, over a relative width of 1 / sqrt(size).
  const Point& reached = branches.front();
  const double dimension = std::min(samples, std::exp(reached.log_q_hat) * reached.weights.mmse);
  solution.spare_samples =
      reached.weights.mmse > 0 ? std::max(dimension, samples * q / labels_->signal / 10) : samples;
  for (const double transition : {onset(), Coexistence().high}) {
    solution.spare_samples =
        std::fmin(solution.spare_samples, samples * Square(std::log(samples / transition)) / 4);
  }
  return solution;
}

}  // namespace replicurve
