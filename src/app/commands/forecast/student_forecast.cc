#include "app/commands/forecast/student_forecast.h"

#include <algorithm>
#include <cmath>

namespace replicurve {

StudentForecast::Point StudentForecast::At(double samples, RidgeChoice ridge) {
  if (const auto found = known_.find({samples, ridge}); found != known_.end()) return found->second;
  CheckForecastSize(samples);
  return known_[{samples, ridge}] = Find(samples, ridge);
}

// From the rough size, steps find a bracket, and bisection the least whole size in it.
NeededSize StudentForecast::SizeFor(ForecastMember member, double target, RidgeChoice ridge) {
  constexpr double kStep = 1.25;
  constexpr double kResolution = 1.02;
  NeededSize size = RoughSize(member, target, ridge);
  if (size.status != Status::kOk) return size;
  const double start = std::ceil(size.samples.value);
  if (start > largest_held_out_size() || At(start, ridge).method == "spectral") return size;

  const auto reaches = [&](double samples) {
    return Shortfall(member, At(samples, ridge)).value <= Shortfall(member, target);
  };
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
