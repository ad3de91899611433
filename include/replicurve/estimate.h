#pragma once

#include <cstddef>

namespace replicurve {

// The mean of independent measurements, in constant memory (Welford's recurrence).
class Estimate {
 public:
  void Add(double measurement);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] double mean() const;            // NaN without a measurement.
  [[nodiscard]] double standard_error() const;  // Of the mean; NaN with fewer than two.

 private:
  std::size_t count_ = 0;
  double mean_ = 0;
  long double squared_deviations_ = 0;  // The wider exponent holds the square of any double.
};

}  // namespace replicurve
