#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "app/commands/real_data/held_out_method.h"
#include "replicurve/forecast.h"

namespace replicurve {

// A forecast that trains students at those sizes within the pilot where its theory fails.
class CheckedForecast {
 public:
  using Error = Uncertain ForecastPoint::*;

  struct Point : ForecastPoint {
    std::string_view method = "none";
  };

  // Keeps references to its arguments.
  CheckedForecast(const DataSet& pilot, const Learner& learner, const Options& options,
                  const Monitor& monitor);

  [[nodiscard]] Point At(double samples, std::optional<double> ridge);
  [[nodiscard]] NeededSize SizeFor(Error error, double target, std::optional<double> ridge);

  [[nodiscard]] const Forecast& theory() const { return forecast_; }

 private:
  [[nodiscard]] Point Measure(double samples, const ForecastPoint& theory);

  double pilot_size_;
  Forecast forecast_;
  HeldOutMethod method_;
  std::map<std::pair<double, std::optional<double>>, Point> known_;
};

}  // namespace replicurve
