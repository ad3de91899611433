#include "theory/forecast/error_laws.h"

#include <algorithm>
#include <cmath>

namespace replicurve {

ErrorLaws::ErrorLaws(const Pilot& pilot, const PilotCurve& curve) : data_(pilot.data()) {
  for (const PilotSummary& summary : Summarise(pilot, curve)) {
    laws_.emplace(summary.measure, summary);
    has_signal_ |= summary.significance > 3;
  }
}

ForecastPoint ErrorLaws::Beyond(double samples, double ridge, const Factor& factor) const {
  if (is_too_small()) return {Status::kPilotTooSmall, ridge};
  ForecastPoint point{Status::kOk, ridge};
  for (const auto& [measure, law] : laws_) {
    const auto [value, low, high] = law.At(samples);
    const double times = factor ? factor(measure) : 1;
    Put(measure, {times * value, times * low, times * high}, point);
  }
  return point;
}

ForecastPoint ErrorLaws::Around(const Quantities<double>& measured, Status status,
                                double ridge) const {
  ForecastPoint point{status, ridge};
  if (status == Status::kDiverges) point.test_mse.value = kInfinity;
  if (status != Status::kOk && status != Status::kApproximate) return point;
  for (const auto& [measure, law] : laws_)
    Put(measure, law.Around(ErrorOf(measured, measure, data_)), point);
  return point;
}

void ErrorLaws::Put(ErrorMeasure measure, const Uncertain& error, ForecastPoint& point) const {
  const auto rest = [](const Uncertain& part, double whole) {
    return Uncertain{1 - part.value / whole, 1 - part.high / whole, 1 - part.low / whole};
  };
  const Uncertain chance{std::min(error.value, 1.0), std::min(error.low, 1.0),
                         std::min(error.high, 1.0)};
  if (measure == ErrorMeasure::kErrorRate) point.test_error_rate = chance;
  if (measure == ErrorMeasure::kAucShortfall) point.test_auc = rest(chance, 1);
  if (measure != ErrorMeasure::kMse) return;
  point.test_mse = error;
  if (!data_.classifies()) point.test_r2 = rest(error, data_.LabelVariance());
}

}  // namespace replicurve
