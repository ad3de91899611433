#include "theory/forecast/needed_size.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/refuse.h"
#include "model/data/baseline.h"
#include "theory/numerics/searches.h"

namespace replicurve {
namespace {

bool IsScore(ForecastMember member) {
  return member == &ForecastPoint::test_auc || member == &ForecastPoint::test_r2;
}

}  // namespace

void CheckForecastSize(double samples) {
  if (!(samples >= 2 && samples <= Forecast::kMostSamples))
    Refuse("a forecast is for 2 to {:g} samples, not {}", Forecast::kMostSamples, samples);
}

double Shortfall(ForecastMember member, double value) {
  return IsScore(member) ? 1 - value : value;
}

Uncertain Shortfall(ForecastMember member, const ForecastPoint& point) {
  const auto [value, low, high] = point.*member;
  return IsScore(member) ? Uncertain{1 - value, 1 - high, 1 - low} : point.*member;
}

double BaselineOf(ForecastMember member, const DataSet& pilot) {
  if (IsScore(member)) return member == &ForecastPoint::test_auc ? 0.5 : 0;
  return Baseline(pilot, member == &ForecastPoint::test_error_rate).error;
}

NeededSize SearchNeededSize(const ErrorLaws& laws,
                            const std::function<ForecastPoint(double)>& forecast_at,
                            ForecastMember member, double target) {
  constexpr double kLogStep = 0.4;
  const double allowed = Shortfall(member, target);
  if (allowed >= Shortfall(member, BaselineOf(member, laws.data())))
    return {Status::kMetByBaseline};
  if (laws.is_too_small()) return {Status::kPilotTooSmall};
  std::map<double, ForecastPoint> known;  // The three searches take the same steps.
  const auto search = [&](double Uncertain::*end) {
    const auto error_at = [&](double size) {
      if (!known.contains(size))
        known[size] = forecast_at(std::clamp(size, 2.0, Forecast::kMostSamples));
      return known[size].status == Status::kDiverges ? kInfinity
                                                     : Shortfall(member, known[size]).*end;
    };
    const SampleSize found = SearchSize(
        error_at, allowed, Forecast::kHorizon * static_cast<double>(laws.data().size()), kLogStep);
    if (found.status == Status::kOk) return std::max(found.samples, 2.0);
    return found.status == Status::kNotConverged ? kNan : kInfinity;
  };
  const Uncertain samples{search(&Uncertain::value), search(&Uncertain::low),
                          search(&Uncertain::high)};
  if (std::isnan(samples.value)) return {Status::kOutOfRange};
  const bool is_guess =
      !laws.has_signal() && samples.value > static_cast<double>(laws.data().size());
  if (std::isinf(samples.low) || is_guess) return {Status::kUnreachable};
  if (std::isfinite(samples.value)) return {Status::kOk, samples};
  return {Status::kPilotTooSmall, {kNan, samples.low, samples.high}};
}

}  // namespace replicurve
