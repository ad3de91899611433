#include "replicurve/forecast.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/refuse.h"
#include "base/threads/parallel.h"
#include "theory/forecast/error_laws.h"
#include "theory/forecast/needed_size.h"
#include "theory/forecast/ridge_cost.h"

namespace replicurve {

struct Forecast::State {
  State(const DataSet& data, const Learner& learner, int threads, const Monitor& monitor)
      : pilot(data, learner, threads, monitor),
        laws(pilot, pilot.best_curve()),
        cost(pilot, laws.Of(ErrorMeasure::kMse)) {}

  [[nodiscard]] ForecastPoint At(double samples, std::optional<double> ridge, bool checked) const {
    if (!(ridge.value_or(0) >= 0)) Refuse("the ridge cannot be {}", *ridge);
    if (samples <= pilot.size()) {
      const Pilot::Point point = pilot.At(samples, ridge, checked);
      return laws.Around(point, point.status, point.ridge);
    }
    if (laws.is_too_small()) return {Status::kPilotTooSmall, ridge.value_or(kNan)};
    return ridge ? AtGivenRidge(samples, *ridge) : laws.Beyond(samples, cost.BestRidge(samples));
  }

  // The errors at the best ridge, times the cost of this one.
  [[nodiscard]] ForecastPoint AtGivenRidge(double samples, double ridge) const {
    const auto [place, is_new] = whole_pilot.try_emplace(ridge);
    if (is_new) place->second = pilot.At(pilot.size(), ridge);
    const Pilot::Point& whole = place->second;
    if (whole.status == Status::kOutOfRange) return {whole.status, ridge};
    if (std::isinf(ridge)) return laws.Around(whole, whole.status, ridge);  // It learns nothing.
    if (ridge == 0 && samples == pilot.most_modes()) return laws.Around({}, Status::kDiverges, 0);
    const auto log_cost_in_pilot = [&](ErrorMeasure measure) {
      return std::log(ErrorOf(whole, measure, pilot.data()) /
                      ErrorOf(pilot.best_curve().errors.front(), measure, pilot.data()));
    };
    // The cost passes through what the pilot measured. The correction is treated as a variance, and
    // so falls as 1 / n.
    const double measured = log_cost_in_pilot(ErrorMeasure::kMse);
    const double missed = measured - std::log(cost.Factor(pilot.size(), ridge));
    const double log_cost = std::log(cost.Factor(samples, ridge)) +
                            (std::isfinite(missed) ? missed * pilot.size() / samples : 0);
    // Another error keeps as much of its own cost as test_mse does, and shares any rise in that.
    const double kept = measured > 0 ? std::clamp(log_cost / measured, 0.0, 1.0) : 0;
    return laws.Beyond(samples, ridge, [&](ErrorMeasure measure) {
      if (measure == ErrorMeasure::kMse) return std::exp(log_cost);
      const double risen =
          std::exp(kept * log_cost_in_pilot(measure) + std::max(log_cost - measured, 0.0));
      const double chance =
          measure == ErrorMeasure::kAucShortfall
              ? 0.5
              : 1 - 1 / std::max(static_cast<double>(pilot.data().labels.cols()), 2.0);
      return std::min(risen, std::max(chance / laws.Of(measure).At(samples).value, 1.0));
    });
  }

  Pilot pilot;
  ErrorLaws laws;
  RidgeCost cost;
  mutable std::map<double, Pilot::Point> whole_pilot;  // By ridge.
};

Forecast::Forecast(const DataSet& pilot, const Learner& learner, int threads,
                   const Monitor& monitor) {
  if (!learner.is_ridge_regression())
    Refuse("the class Forecast is for ridge regression; a Study forecasts other students too");
  Check(pilot, learner);
  const BlasThreads blas(1);
  state_ = std::make_unique<State>(pilot, learner, ThreadsFor(threads), monitor);
}

Forecast::~Forecast() = default;

bool Forecast::has_signal() const { return state_->laws.has_signal(); }

ForecastPoint Forecast::At(double samples, std::optional<double> ridge) const {
  CheckForecastSize(samples);
  return state_->At(samples, ridge, /*checked=*/true);
}

ForecastPoint Forecast::Around(const Quantities<double>& measured, Status status,
                               double ridge) const {
  return state_->laws.Around(measured, status, ridge);
}

NeededSize Forecast::SizeFor(Uncertain ForecastPoint::*error, double target,
                             std::optional<double> ridge) const {
  return SearchNeededSize(
      state_->laws, [&](double size) { return state_->At(size, ridge, /*checked=*/false); }, error,
      target);
}

}  // namespace replicurve
