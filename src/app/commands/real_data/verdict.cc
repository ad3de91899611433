#include "app/commands/real_data/verdict.h"

#include <fmt/format.h>

#include <cmath>

#include "app/report/verdict.h"

namespace replicurve {
namespace {

constexpr double kFewestTested = 500;  // The mean of fewer squared errors is too skewed for a test.

// The relative error that each method is allowed. A measurement gets as much as the cavity method,
// because the mean of a few trials is skewed.
double AccuracyOf(const HeldOutAnswer& answer) {
  return answer.measured || answer.method == Method::kCavity ? 0.03 : 0.07;
}

}  // namespace

void PoolVerdict::Add(const Quantity& quantity, const HeldOutAnswer& answer,
                      const Estimate& simulated, double samples, double held_out,
                      const RowWriter& row) {
  const double value = answer.*quantity.value;
  if (!std::isfinite(value) || samples < kFewestSamples || simulated.count() < kFewestTrials ||
      held_out * static_cast<double>(simulated.count()) < kFewestTested || !(simulated.mean() > 0))
    return;
  const double own_error =
      answer.measured ? (*answer.measured.*quantity.estimate).standard_error() : 0;
  const double noise = std::hypot(simulated.standard_error(), own_error) / simulated.mean() *
                       CriticalScore(comparisons_, simulated.count());
  const double gap = value / simulated.mean() - 1;
  const double excess = std::abs(gap) - noise - AccuracyOf(answer);
  if (!worst_.empty() && excess <= excess_) return;
  excess_ = excess;
  worst_ = fmt::format(
      "{} is off by {:+.1f}% at {}; the {} method is allowed {:g}%, and chance explains {:.1f}%",
      quantity.name, 100 * gap, row.DescribeRow(), answer.MethodName(), 100 * AccuracyOf(answer),
      100 * noise);
}

std::string PoolVerdict::Text() const {
  if (worst_.empty()) {
    return fmt::format(
        "inconclusive: a test needs independent rows, {} of them to train on, and {} trials that "
        "hold out {} in all",
        kFewestSamples, kFewestTrials, kFewestTested);
  }
  return (excess_ > 0 ? "disagreement: " : "agreement: at worst, ") + worst_;
}

}  // namespace replicurve
