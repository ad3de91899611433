#include "theory/searches.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "support/numbers.h"
#include "theory/scan.h"

namespace replicurve {
namespace {

// Errors this near are equal to the solver's accuracy, and then a limit is the plainer answer.
constexpr double kTie = 1e-10;
constexpr double kRidgeStep = 0.7;

}  // namespace

double SearchRidge(const ScalarFunction& error_at_ridge, const RidgeRange& range) {
  double best_ridge = kNan;
  double least = kInfinity;
  bool failed = false;
  const auto offer = [&](double ridge, double error) {
    failed = failed || std::isnan(error);
    if (error < least * (1 - kTie)) std::tie(best_ridge, least) = std::pair(ridge, error);
  };
  if (range.includes_zero) offer(0, error_at_ridge(0));
  if (range.includes_infinity) offer(kInfinity, error_at_ridge(kInfinity));

  const auto error = [&](double log_ridge) { return error_at_ridge(std::exp(log_ridge)); };
  const double top = std::log(range.high);
  const auto at = [top](std::size_t step) { return top - kRidgeStep * static_cast<double>(step); };
  std::vector<double> errors;
  while (at(errors.size()) > std::log(range.low)) errors.push_back(error(at(errors.size())));
  if (std::ranges::any_of(errors, [](double value) { return std::isnan(value); })) return kNan;

  const double lowest = std::ranges::min(errors);
  for (std::size_t i = 1; i + 1 < errors.size(); ++i) {
    const auto [lower, higher] = std::minmax(errors[i - 1], errors[i + 1]);
    if (errors[i] >= lower || 2 * errors[i] - higher > lowest || higher < errors[i] * (1 + kTie))
      continue;
    const double log_ridge = FindMinimum(error, at(i + 1), at(i), at(i - 1));
    offer(std::exp(log_ridge), error(log_ridge));
  }
  // A plateau has no bracket, but may still beat the limits. An error that is still falling at an
  // end of the range, with no limit to take over, has no minimum to report.
  const auto step = static_cast<std::size_t>(std::ranges::min_element(errors) - errors.begin());
  const bool at_end = step == 0 || step + 1 == errors.size();
  const bool falling = at_end && errors[step == 0 ? 1 : step - 1] > lowest * (1 + kTie);
  offer(falling ? kNan : std::exp(at(step)), lowest);
  return failed ? kNan : best_ridge;
}

SampleSize SearchSize(const ScalarFunction& error_at_size, double target, double largest,
                      double log_step) {
  bool failed = false;
  const auto miss = [&](double log_size) {
    const double error = error_at_size(std::exp(log_size));
    failed = failed || std::isnan(error);
    // An error that equals the target, as an exact 0 may, has met it.
    return error == target ? -1e-300 : std::min(error, 1e100) - target;
  };
  if (miss(0) <= 0) return {Status::kOk, 1};
  const double stop = std::log(largest);
  double root = FirstRoot(miss, 0, stop, log_step);
  if (failed) return {Status::kNotConverged};
  if (std::isfinite(root)) {
    // At a first-order transition the error jumps, and the far side is the one that meets it.
    if (miss(root) > 1e-6 * target) root += 1e-11;
    return {Status::kOk, std::exp(root)};
  }
  // Unreachable if the error has levelled off, so that even many more such falls would not do.
  const double last = miss(stop);
  return {last > 20 * (miss(stop - 2) - last) ? Status::kUnreachable : Status::kOutOfRange};
}

}  // namespace replicurve
