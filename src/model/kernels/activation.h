#pragma once

#include <span>

#include "replicurve/kernel.h"

namespace replicurve {

[[nodiscard]] double Apply(Activation activation, double u);

// Of act(u), for a centred Gaussian u.
struct ActivationMoments {
  double mean;
  double slope;  // E act'(u)
  double variance;
  double rest;  // What the linear part, slope u, leaves of the variance.
};

[[nodiscard]] ActivationMoments MomentsOf(Activation activation, double input_variance);

// E tanh(u) tanh(u') / E tanh(u)^2 = sum_k series[k] c^(2k + 1), for unit variances and correlation
// c.
[[nodiscard]] std::span<const double> TanhSeries();

}  // namespace replicurve
