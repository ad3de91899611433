#include "app/commands/real_data/checked_forecast.h"

#include <algorithm>
#include <cmath>

namespace replicurve {

CheckedForecast::CheckedForecast(const DataSet& pilot, const Learner& learner,
                                 const Options& options, const Monitor& monitor)
    : pilot_size_(static_cast<double>(pilot.size())),
      forecast_(pilot, learner, options.threads(), monitor),
      method_(pilot, learner, options, monitor) {}

CheckedForecast::Point CheckedForecast::At(double samples, std::optional<double> ridge) {
  if (const auto found = known_.find({samples, ridge}); found != known_.end()) return found->second;
  const ForecastPoint theory = forecast_.At(samples, ridge);
  const bool in_doubt = samples < pilot_size_ && (theory.status == Status::kApproximate ||
                                                  theory.status == Status::kDiverges);
  const Point point = in_doubt ? Measure(samples, theory)
                               : Point{theory, samples > pilot_size_ ? "extrapolated" : "spectral"};
  return known_[{samples, ridge}] = point;
}

// The interval reflects which rows the pilot happens to hold, so its relative width is taken from
// the forecast at the pilot's own size.
CheckedForecast::Point CheckedForecast::Measure(double samples, const ForecastPoint& theory) {
  PoolSolution doubted;
  doubted.status = theory.status;
  const HeldOutAnswer answer = method_.Measure({samples, theory.ridge}, doubted);
  if (!answer.measured) return {theory, "spectral"};
  const Point whole = At(pilot_size_, std::nullopt);
  const auto around = [](double value, const Uncertain& like) {
    return Uncertain{value, value * like.low / like.value, value * like.high / like.value};
  };
  Point point{{answer.status, theory.ridge, around(answer.test_mse, whole.test_mse),
               around(answer.test_error_rate, whole.test_error_rate)},
              answer.MethodName()};
  point.test_error_rate.high = std::min(point.test_error_rate.high, 1.0);
  return point;
}

// From the theory's size, steps find a bracket, and bisection the least whole size in it.
NeededSize CheckedForecast::SizeFor(Error error, double target, std::optional<double> ridge) {
  constexpr double kStep = 1.25;
  constexpr double kResolution = 1.02;
  NeededSize size = forecast_.SizeFor(error, target, ridge);
  const double start = std::ceil(size.samples.value);
  if (size.status != Status::kOk || At(start, ridge).method != "measured") return size;

  const auto reaches = [&](double samples) { return (At(samples, ridge).*error).value <= target; };
  double low = start;
  double high = start;
  while (!reaches(high) && high < Forecast::kHorizon * pilot_size_)
    low = std::exchange(high, std::ceil(kStep * high));
  if (!reaches(high)) return {Status::kPilotTooSmall};
  while (low > 2 && reaches(low)) high = std::exchange(low, std::max(std::floor(low / kStep), 2.0));
  if (reaches(low)) high = low;
  while (high > low + 1 && high > kResolution * low) {
    const double middle = std::floor((low + high) / 2);
    (reaches(middle) ? high : low) = middle;
  }
  size.samples = {high, std::max(size.samples.low * high / start, 2.0),
                  std::max(size.samples.high * high / start, high)};
  return size;
}

}  // namespace replicurve
