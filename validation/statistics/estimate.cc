#include "replicurve/estimate.h"

#include <cmath>

#include "base/numbers.h"

namespace replicurve {

void Estimate::Add(double measurement) {
  if (std::isinf(measurement) || std::isinf(sums_.mean)) {
    sums_.mean += measurement;
    sums_.squared_deviations = kNan;
    ++sums_.count;
    return;
  }
  const double deviation = measurement - sums_.mean;
  sums_.mean += deviation / static_cast<double>(++sums_.count);
  sums_.squared_deviations += static_cast<long double>(deviation) * (measurement - sums_.mean);
}

double Estimate::mean() const { return sums_.count > 0 ? sums_.mean : kNan; }

double Estimate::standard_error() const {
  if (sums_.count < 2) return kNan;
  const auto count = static_cast<long double>(sums_.count);
  return static_cast<double>(std::sqrt(sums_.squared_deviations / (count * (count - 1))));
}

}  // namespace replicurve
