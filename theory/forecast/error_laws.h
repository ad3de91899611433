#pragma once

#include <functional>
#include <map>

#include "replicurve/forecast.h"
#include "theory/forecast/curve_law.h"

namespace replicurve {

// The law of each error that a student has.
class ErrorLaws {
 public:
  // Multiplies an error, with its interval.
  using Factor = std::function<double(ErrorMeasure)>;

  // Keeps a reference to the pilot's data.
  ErrorLaws(const Pilot& pilot, const PilotCurve& curve);

  // From the curve's size on. The status is kPilotTooSmall where the pilot cannot tell.
  [[nodiscard]] ForecastPoint Beyond(double samples, double ridge, const Factor& factor = {}) const;

  // For errors that were measured within the pilot.
  [[nodiscard]] ForecastPoint Around(const Quantities<double>& measured, Status status,
                                     double ridge) const;

  [[nodiscard]] const CurveLaw& Of(ErrorMeasure measure) const { return laws_.at(measure); }

  [[nodiscard]] const DataSet& data() const { return data_; }
  [[nodiscard]] bool has_signal() const { return has_signal_; }

  // With more features than rows, seeing nothing does not show that there is nothing to see.
  [[nodiscard]] bool is_too_small() const {
    return data_.size() < Forecast::kSmallestPilot ||
           (!has_signal_ && data_.inputs.rows() > data_.size());
  }

 private:
  void Put(ErrorMeasure measure, const Uncertain& error, ForecastPoint& point) const;

  const DataSet& data_;
  bool has_signal_ = false;
  std::map<ErrorMeasure, CurveLaw> laws_;
};

}  // namespace replicurve
