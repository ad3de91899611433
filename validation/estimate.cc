#include "replicurve/estimate.h"

#include <cmath>

#include "support/numbers.h"

namespace replicurve {

void Estimate::Add(double measurement) {
  if (std::isinf(measurement) || std::isinf(mean_)) {
    mean_ += measurement;
    squared_deviations_ = kNan;
    ++count_;
    return;
  }
  const double deviation = measurement - mean_;
  mean_ += deviation / static_cast<double>(++count_);
  squared_deviations_ += static_cast<long double>(deviation) * (measurement - mean_);
}

double Estimate::mean() const { return count_ > 0 ? mean_ : kNan; }

double Estimate::standard_error() const {
  if (count_ < 2) return kNan;
  const auto count = static_cast<long double>(count_);
  return static_cast<double>(std::sqrt(squared_deviations_ / (count * (count - 1))));
}

}  // namespace replicurve
