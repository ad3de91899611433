#pragma once

#include <functional>

#include "replicurve/forecast.h"
#include "theory/forecast/error_laws.h"

namespace replicurve {

using ForecastMember = Uncertain ForecastPoint::*;

void CheckForecastSize(double samples);  // Throws InputError.

// An error itself, or 1 less a score such as the AUC: what falls as a student learns.
[[nodiscard]] double Shortfall(ForecastMember member, double value);
[[nodiscard]] Uncertain Shortfall(ForecastMember member, const ForecastPoint& point);

// What always guessing the mean or the commonest class gives.
[[nodiscard]] double BaselineOf(ForecastMember member, const DataSet& pilot);

// The least sizes at which a forecast, and each end of its interval, reach the target.
[[nodiscard]] NeededSize SearchNeededSize(const ErrorLaws& laws,
                                          const std::function<ForecastPoint(double)>& forecast_at,
                                          ForecastMember member, double target);

}  // namespace replicurve
