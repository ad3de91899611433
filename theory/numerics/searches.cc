#include "theory/numerics/searches.h"

#include <algorithm>
#include <cmath>
#include <exception>
#include <map>
#include <vector>

#include "base/numbers.h"
#include "replicurve/error.h"
#include "theory/numerics/scan.h"

namespace replicurve {
namespace {

// Errors this near are equal to the solver's accuracy, and then a limit is the plainer answer.
constexpr double kTie = 1e-10;
constexpr double kLogStep = 0.7;
constexpr double kLongestExtension = 40;

// A test loss may be negative.
bool IsBelow(double error, double other) {
  return error < (std::isinf(other) ? other : other - kTie * std::abs(other));
}

}  // namespace

double SearchBest(const ScalarFunction& error_at, const SearchRange& range) {
  const auto error = [&](double log_x) { return error_at(std::exp(log_x)); };
  double best = 0;  // It stays there if every error is infinite.
  double least = kInfinity;
  bool failed = false;
  const auto offer = [&](double x, double value) {
    failed = failed || std::isnan(value);
    if (IsBelow(value, least)) std::tie(best, least) = std::pair(x, value);
  };
  const double at_zero = error_at(0);
  offer(0, at_zero);
  double top = std::log(range.high);
  if (range.includes_infinity) {
    const double limit = error_at(kInfinity);
    offer(kInfinity, limit);
    for (int i = 0; i < 20 && std::abs(error(top) / limit - 1) > 1e-4; ++i) top += 5;
  } else {
    for (int i = 0; i < 20 && IsBelow(error(top), error(top - kLogStep)); ++i) top += 2;
  }

  // Past the low end, the scan goes on for as long as the error falls, and is short of its limit.
  // It is near enough once the way left is small beside the lead of a lower error.
  const auto at = [top](std::size_t step) { return top - kLogStep * static_cast<double>(step); };
  std::vector<double> errors;
  const auto falling = [&] {
    if (!range.continuous_at_zero) return false;
    const double near =
        std::max(1e-6 * std::abs(at_zero), (at_zero - std::ranges::min(errors)) / 100);
    const bool arrived = errors.back() >= at_zero && errors.back() < at_zero + near;
    return !arrived && IsBelow(errors.back(), errors.rbegin()[1]);
  };
  const double bottom = std::log(range.low);
  while (errors.size() < 2 || at(errors.size()) > bottom - (falling() ? kLongestExtension : 0)) {
    const double next = error(at(errors.size()));
    if (!std::isnan(next)) {
      errors.push_back(next);
      continue;
    }
    // A failure ends the scan if the error has all but reached its limit, far above a minimum.
    if (errors.size() > 2 && range.continuous_at_zero &&
        std::abs(errors.back() - at_zero) < (at_zero - std::ranges::min(errors)) / 10)
      break;
    return kNan;
  }

  const double lowest = std::ranges::min(errors);
  for (std::size_t i = 1; i + 1 < errors.size(); ++i) {
    const auto [lower, higher] = std::minmax(errors[i - 1], errors[i + 1]);
    if (errors[i] >= lower || 2 * errors[i] - higher > lowest || !IsBelow(errors[i], higher))
      continue;
    const double log_x = FindMinimum(error, at(i + 1), at(i), at(i - 1));
    offer(std::exp(log_x), error(log_x));
  }
  // A plateau has no bracket, but may still beat the limits. An error that is least at an end of
  // the scan and still falling, below its limit, has no minimum to report.
  const auto step = static_cast<std::size_t>(std::ranges::min_element(errors) - errors.begin());
  const bool open_ended =
      step == 0 ? IsBelow(lowest, errors[1]) : step + 1 == errors.size() && falling();
  offer(open_ended ? kNan : std::exp(at(step)), lowest);
  return failed ? kNan : best;
}

double SearchAnywhere(const ScalarFunction& error_at) {
  constexpr int kSteps = 13;    // Doublings to each side of 1.
  constexpr int kPatience = 3;  // So many steps in a row that gain nothing end a walk.
  std::map<double, double> errors;
  std::exception_ptr refusal;
  double best = kNan;
  double least = kInfinity;
  const auto error = [&](double x) {
    double value = kInfinity;
    try {
      value = error_at(x);
    } catch (const InputError&) {
      if (!refusal) refusal = std::current_exception();
    }
    if (IsBelow(value, least)) std::tie(best, least) = std::pair(x, value);
    return errors[x] = value;
  };
  // Returns whether it went the whole way.
  const auto walk = [&](double start, int towards) {
    double lowest = errors.at(start);
    int step = 1;
    for (int idle = 0; step <= kSteps && idle < kPatience; ++step) {
      const double value = error(std::ldexp(start, towards * step));
      idle = IsBelow(value, lowest) || !std::isfinite(lowest) ? 0 : idle + 1;
      if (!(value >= lowest) && !std::isnan(value)) lowest = value;
    }
    return step > kSteps;
  };
  for (const double start : {1, -1}) {
    error(start);
    walk(start, +1);
    if (!walk(start, -1)) break;
    if (start > 0) error(0);
  }
  if (std::isnan(best) && refusal) std::rethrow_exception(refusal);
  if (std::isnan(best)) return kNan;

  // Halves the gaps beside the best value until both neighbours are within bounds, or it is at one.
  for (int i = 0; i < 100; ++i) {
    const auto middle = errors.find(best);
    if (middle == errors.begin() || std::next(middle) == errors.end()) return best;
    const auto [low, at_low] = *std::prev(middle);
    const auto [high, at_high] = *std::next(middle);
    if (std::isfinite(at_low + at_high)) {
      error(FindMinimum(error, low, best, high));
      return best;
    }
    if (high - low < 1e-5 * std::abs(best) + 1e-9)
      return std::isnan(at_low + at_high) ? kNan : best;
    error((best + (best - low > high - best ? low : high)) / 2);
  }
  return best;
}

double MinimiseConvex(const ScalarFunction& derivative) {
  const double at_zero = derivative(0);
  if (at_zero == 0) return 0;
  double far = at_zero < 0 ? 1 : -1;
  while (std::abs(far) < 1e100 && derivative(far) * far < 0) far *= 4;
  return FindRoot(derivative, std::min(far, 0.0), std::max(far, 0.0), 1e-13 * std::abs(far));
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
