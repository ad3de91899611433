#pragma once

#include <ceres/jet.h>

#include "base/normal.h"

namespace replicurve {

inline constexpr int kUnknowns = 4;

// A number with its derivatives with respect to the saddle point's unknowns.
using Jet = ceres::Jet<double, kUnknowns>;

// A function of x, from its value and its derivative there.
inline Jet Lift(double value, double derivative, const Jet& x) { return {value, derivative * x.v}; }

inline Jet Square(const Jet& x) { return Lift(x.a * x.a, 2 * x.a, x); }

inline Jet NormalDensity(const Jet& x) {
  const double density = NormalDensity(x.a);
  return Lift(density, -x.a * density, x);
}

inline Jet NormalCdf(const Jet& x) { return Lift(NormalCdf(x.a), NormalDensity(x.a), x); }

}  // namespace replicurve
