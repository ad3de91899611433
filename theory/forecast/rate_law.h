#pragma once

#include "replicurve/forecast.h"

namespace replicurve {

// An interval whose ends, in the logarithm, add the sampling error and the gap to the hopeful or
// the wary law in quadrature.
[[nodiscard]] Uncertain Around(double value, double luck, double hopeful, double wary);

struct ErrorPair {
  double mse;
  double rate;
};

// How the error rate follows test_mse past the end of a pilot.
//
// With a kernel it goes as a power. With finitely many features the rate is an angle, whose square
// is that of the best linear student plus a term in the excess error. So rate^2 is linear in
// test_mse, and can go to zero while test_mse levels off.
class RateLaw {
 public:
  // At the best ridge: on the whole pilot, and at two smaller sizes, where the rate is smooth.
  // `floor_mse` is NaN for a kernel.
  RateLaw(ErrorPair whole, ErrorPair early, ErrorPair late, double pilot_size, double floor_mse);

  // `reach` is how many standard errors of the pilot's count the interval spans to either side.
  [[nodiscard]] Uncertain Within(double rate, double reach) const;

  // `mse` has the hopeful and the wary value as its ends. `anchor` is the whole pilot at this
  // ridge.
  [[nodiscard]] Uncertain Beyond(const Uncertain& mse, ErrorPair anchor, double reach) const;

 private:
  // With the slope of the law multiplied by `steepness`, and the pilot's rate by `luck`.
  [[nodiscard]] double At(double mse, ErrorPair anchor, double steepness, double luck) const;

  ErrorPair whole_;
  double floor_mse_;
  double luck_;   // The relative standard error of the pilot's rate.
  double slope_;  // d ln(rate) / d ln(mse), or d rate^2 / d mse.
};

}  // namespace replicurve
