#include "theory/forecast/rate_law.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"

namespace replicurve {

Uncertain Around(double value, double luck, double hopeful, double wary) {
  return {value, value * std::exp(-std::hypot(luck, hopeful)),
          value * std::exp(std::hypot(luck, wary))};
}

RateLaw::RateLaw(ErrorPair whole, ErrorPair early, ErrorPair late, double pilot_size,
                 double floor_mse)
    : whole_(whole),
      floor_mse_(floor_mse),
      luck_(std::sqrt((1 - whole.rate) / (whole.rate * pilot_size))) {
  constexpr double kTypicalExponent = 1.15;
  const double exponent = std::fmin(
      std::fmax(std::log(late.rate / early.rate) / std::log(late.mse / early.mse), 0.5), 4);
  slope_ = std::isnan(floor_mse)
               ? (exponent + kTypicalExponent) / 2
               : std::fmax((Square(early.rate) - Square(late.rate)) / (early.mse - late.mse), 0.0);
}

// Between the pilot's errors at this ridge and at the best one, the rate is interpolated.
double RateLaw::At(double mse, ErrorPair anchor, double steepness, double luck) const {
  if (mse > whole_.mse && anchor.mse > whole_.mse && std::isfinite(anchor.mse)) {
    const double along = std::log(mse / whole_.mse) / std::log(anchor.mse / whole_.mse);
    return luck * whole_.rate * std::pow(anchor.rate / whole_.rate, std::min(along, 1.0));
  }
  if (std::isnan(floor_mse_))
    return luck * whole_.rate * std::pow(mse / whole_.mse, steepness * slope_);
  // No classes are easier than separable ones, whose rate vanishes with the excess error.
  const double excess = std::fmax(mse - floor_mse_, 0.0) / (whole_.mse - floor_mse_);
  const double separable = Square(luck * whole_.rate) * std::fmin(std::abs(excess), 1);
  return std::sqrt(
      std::max(Square(luck * whole_.rate) - steepness * slope_ * (whole_.mse - mse), separable));
}

Uncertain RateLaw::Within(double rate, double reach) const {
  Uncertain interval = Around(rate, reach * luck_, 0, 0);
  interval.high = std::min(interval.high, 1.0);
  return interval;
}

Uncertain RateLaw::Beyond(const Uncertain& mse, ErrorPair anchor, double reach) const {
  constexpr double kDoubtInSlope = 1.4;
  const double rate = std::min(At(mse.value, anchor, 1, 1), 1.0);
  const auto gap = [&](double other_mse, double steepness, double luck) {
    const auto to = [&](double other) {
      return std::log(std::max(other, 1e-300) / std::max(rate, 1e-300));
    };
    return std::hypot(to(At(other_mse, anchor, 1, 1)), to(At(mse.value, anchor, steepness, 1)),
                      to(At(mse.value, anchor, 1, luck)));
  };
  const double luck = std::exp(reach * luck_);
  return {rate, rate * std::exp(-gap(mse.low, kDoubtInSlope, 1 / luck)),
          std::min({std::max(rate, 1e-300) * std::exp(gap(mse.high, 1 / kDoubtInSlope, luck)),
                    luck * std::max(rate, whole_.rate), 1.0})};
}

}  // namespace replicurve
