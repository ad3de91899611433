#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <type_traits>

#include "base/gsl.h"
#include "base/numbers.h"
#include "base/quad.h"
#include "model/formulas/steps.h"

// What each operation of a formula computes.
namespace replicurve {

template <typename Real>
Real LogCosh(Real size) {
  return size < 1 ? -Log1p(-Tanh(size) * Tanh(size)) / 2 : size + Log((1 + Exp(-2 * size)) / 2);
}

inline double LogErfc(double x) {
  return std::numbers::ln2 + LogNormalTail(std::numbers::sqrt2 * x);
}

// For every operation but the leaves and kIf, on double or Quad.
template <typename Real>
requires(!std::is_class_v<Real>) Real Compute(Operation operation, Real a, Real b) {
  using enum Operation;
  // clang-format off
  switch (operation) {
    case kAdd:        return a + b;
    case kSubtract:   return a - b;
    case kMultiply:   return a * b;
    case kDivide:     return a / b;
    case kPower:      return Pow(a, b);
    case kIsPositive: return a > 0 ? 1 : a <= 0 ? 0 : kNan;
    case kHypot:      return Hypot(a, b);
    case kSqrt:       return Sqrt(a);
    case kExp:        return Exp(a);
    case kLog:        return Log(a);
    case kLog1p:      return Log1p(a);
    case kSoftplus:   return a > 0 ? a + Log1p(Exp(-a)) : Log1p(Exp(a));
    case kLogCosh:    return LogCosh(a < 0 ? -a : a);
    case kLogErfc:    return a < 1 ? Log1p(-Erf(a)) : LogErfc(static_cast<double>(a));
    case kExpit:      return 1 / (1 + Exp(-a));
    case kTanh:       return Tanh(a);
    case kCosh:       return (Exp(a) + Exp(-a)) / 2;
    case kSinh:       return Tanh(a) * (Exp(a) + Exp(-a)) / 2;
    case kErf:        return Erf(a);
    case kSin:        return Sin(a);
    case kCos:        return Cos(a);
    default:          return kNan;
  }
  // clang-format on
}

// A jet of the second order: a number, and its first two derivatives in one variable.
struct SecondJet {  // NOLINT(*-member-init): the steps' results are too many to clear each time.
  double value;
  double slope;
  double curvature;

  // The chain rule, for a function with these derivatives at this value.
  [[nodiscard]] SecondJet Through(double result, double first, double second) const {
    if (slope == 0 && curvature == 0) return {result, 0, 0};  // Even where those are infinite.
    return {result, first * slope, first * curvature + second * slope * slope};
  }
};

// The operations that are more than a product. They are not inlined.
[[nodiscard]] SecondJet ComputeFunction(Operation operation, const SecondJet& a,
                                        const SecondJet& b);

inline SecondJet Compute(Operation operation, const SecondJet& a, const SecondJet& b) {
  switch (operation) {
    case Operation::kAdd:
      return {a.value + b.value, a.slope + b.slope, a.curvature + b.curvature};
    case Operation::kSubtract:
      return {a.value - b.value, a.slope - b.slope, a.curvature - b.curvature};
    case Operation::kMultiply:
      return {a.value * b.value, a.slope * b.value + a.value * b.slope,
              a.curvature * b.value + 2 * a.slope * b.slope + a.value * b.curvature};
    default:
      return ComputeFunction(operation, a, b);
  }
}

}  // namespace replicurve
