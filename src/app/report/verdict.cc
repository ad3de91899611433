#include "app/report/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "base/gsl.h"
#include "base/numbers.h"

namespace replicurve {
namespace {

// The chance that a right theory is flagged somewhere in a table. Bonferroni's bound shares it
// among the comparisons, and holds however they are correlated.
constexpr double kFalseAlarm = 0.01;

// Relative differences below this are within the accuracy of the trainer.
constexpr double kTrainerAccuracy = 1e-7;

// A standard error below this share of that accuracy is rounding.
constexpr double kNoScatter = 1e-3;

// For isotropic features the exact mean test error exceeds the theory by 1 / (spare - 1) of the
// variance, and the training error at a small ridge by about 4 / (spare - 3) of itself.
constexpr double kShiftConstant = 5;
constexpr double kFewestSpare = 4;

// From here on the leading term dominates a shift, so that it shrinks as 1 / scale.
constexpr double kAsymptoticSpare = 10;

double Tolerance(const Comparison& comparison) {
  return std::max(comparison.rounding, kTrainerAccuracy * std::abs(comparison.theory));
}

class Judged {
 public:
  Judged(const Comparison& comparison, double critical_score)
      : comparison_(&comparison), critical_score_(critical_score) {}

  const Comparison* operator->() const { return comparison_; }

  [[nodiscard]] double gap() const { return comparison_->measured.mean() - comparison_->theory; }

  // The largest gap that chance explains. Errors are skewed, so a mean that is low by luck comes
  // with a low standard error, which is therefore scaled up by theory / mean.
  [[nodiscard]] double noise() const {
    const Estimate& measured = comparison_->measured;
    const double least = comparison_->scatter.least;
    const double above = measured.mean() - least;
    const double proportion = above > 0 ? std::max((comparison_->theory - least) / above, 1.0) : 1;
    const double error = comparison_->StandardError();
    return critical_score_ * (error == measured.standard_error() ? proportion * error : error);
  }
  [[nodiscard]] double strength() const {
    return comparison_->Score() == 0 ? 0 : std::abs(gap()) / noise();
  }
  [[nodiscard]] bool significant() const { return strength() > 1; }

  [[nodiscard]] bool BeyondFiniteSize() const {
    const double spare = comparison_->spare_samples - kFewestSpare;
    return significant() && spare > 0 &&
           std::abs(gap()) > noise() + kShiftConstant * comparison_->scatter.shift_scale / spare;
  }

  // A finite-size shift shrinks as 1 / scale. A gap persists if it shrinks more slowly even than
  // 1 / sqrt(scale).
  [[nodiscard]] bool PersistsFrom(const Judged& smaller) const {
    return significant() && smaller->spare_samples > kAsymptoticSpare &&
           std::abs(gap()) - noise() > (std::abs(smaller.gap()) + smaller.noise()) *
                                           std::sqrt(smaller->scale / comparison_->scale);
  }

  [[nodiscard]] std::string Size() const {
    if (comparison_->theory == 0) return fmt::format("{:+.2g}", gap());
    return fmt::format("{:+.3g}%", 100 * gap() / comparison_->theory);
  }

 private:
  const Comparison* comparison_;
  double critical_score_;
};

std::vector<Judged> Judge(std::span<const Comparison> comparisons) {
  const auto count =
      static_cast<double>(std::ranges::count_if(comparisons, &Comparison::IsTestable));
  std::map<std::size_t, double> critical_scores;  // By the number of measurements.
  std::vector<Judged> judged;
  for (const Comparison& comparison : comparisons) {
    if (!comparison.IsTestable()) continue;
    const std::size_t trials = comparison.measured.count();
    if (!critical_scores.contains(trials)) {
      critical_scores[trials] = CriticalScore(count, trials);
    }
    judged.emplace_back(comparison, critical_scores[trials]);
  }
  return judged;
}

// Each comparison at its smallest and its largest scale.
std::map<std::size_t, std::pair<Judged, Judged>> ScaleEnds(const std::vector<Judged>& judged) {
  std::map<std::size_t, std::pair<Judged, Judged>> ends;
  for (const Judged& one : judged) {
    auto& [smallest, largest] = ends.try_emplace(one->unscaled, one, one).first->second;
    if (one->scale < smallest->scale) smallest = one;
    if (one->scale > largest->scale) largest = one;
  }
  return ends;
}

}  // namespace

double CriticalScore(double comparisons, std::size_t trials) {
  return StudentQuantile(kFalseAlarm / (2 * comparisons), static_cast<double>(trials - 1));
}

bool Comparison::IsTestable() const {
  return std::isfinite(measured.mean() - theory) && measured.count() >= 2;
}

double Comparison::StandardError() const {
  if (measured.standard_error() > kNoScatter * Tolerance(*this)) return measured.standard_error();
  const double variance = scatter.quantum * theory * (1 - theory);
  return variance > 0 ? std::sqrt(variance / static_cast<double>(measured.count())) : 0;
}

double Comparison::Score() const {
  if (!IsTestable()) return kNan;
  const double gap = measured.mean() - theory;
  if (std::abs(gap) <= Tolerance(*this)) return 0;
  return StandardError() > 0 ? gap / StandardError() : kNan;
}

std::string Verdict(std::span<const Comparison> comparisons,
                    const std::function<std::string(std::size_t point)>& describe,
                    std::string_view further_test) {
  const std::vector<Judged> judged = Judge(comparisons);
  if (std::ranges::none_of(
          judged, [](const Judged& one) { return one->measured.count() >= kFewestTrials; })) {
    return fmt::format(
        "inconclusive: a test needs a finite prediction and at least {} trials, most of them "
        "converged",
        kFewestTrials);
  }
  const auto summary = [&](const Judged& one) {
    return fmt::format(
        "{} is off by {} ({}) at {}{}", one->column, one.Size(),
        std::isnan(one->Score()) ? "in every trial" : fmt::format("z = {:.1f}", one->Score()),
        describe(one->point), one->mode > 0 ? fmt::format(", mode = {}", one->mode) : "");
  };
  const auto ends = ScaleEnds(judged);
  const Judged worst = std::ranges::max(judged, {}, [](const Judged& one) {
    return std::pair(one.BeyondFiniteSize(), one.strength());
  });
  if (!worst.significant()) {
    // Heavy tails widen the error bar until it covers any prediction.
    const auto wild = std::ranges::find_if(judged, [](const Judged& one) {
      return one->column.starts_with("test_") && one->theory > 0 && one->Score() != 0 &&
             one.gap() > 3 * one->theory;
    });
    if (wild != judged.end())
      return fmt::format("inconclusive: {}, but the trials scatter too widely for a test",
                         summary(*wild));
    return fmt::format("agreement: all {} comparisons are within their statistical error",
                       judged.size());
  }
  if (worst.BeyondFiniteSize()) {
    return fmt::format("disagreement: {}, more than finite size explains", summary(worst));
  }
  for (const auto& [unscaled, pair] : ends) {
    if (pair.second.PersistsFrom(pair.first)) {
      return fmt::format("disagreement: {}, and scaling up does not shrink that",
                         summary(pair.second));
    }
  }
  const Judged& largest = ends.at(worst->unscaled).second;
  if (largest->scale > worst->scale) {
    return fmt::format("finite-size shift: {}, and by {} at scale {}", summary(worst),
                       largest.Size(), largest->scale);
  }
  return fmt::format(
      "finite-size shift: {}, {}; {} tests that", summary(worst),
      worst->spare_samples > kFewestSpare ? "within the O(1/n) expected there"
                                          : "where the problem is too small for the theory's limit",
      further_test.empty() ? fmt::format("--scale {},{}", worst->scale, 4 * worst->scale)
                           : further_test);
}

void Comparison::AllowShift(double size) {
  spare_samples = kFewestSpare + kShiftConstant;
  scatter.shift_scale = size;
}

}  // namespace replicurve
