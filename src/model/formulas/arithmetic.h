#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/numbers.h"
#include "model/formulas/steps.h"

// What each operation of a formula computes.
namespace replicurve {

// For every operation but the leaves and kIf. Another type of number needs only its own Compute.
inline double Compute(Operation operation, double a, double b) {
  using enum Operation;
  // clang-format off
  switch (operation) {
    case kAdd:      return a + b;
    case kSubtract: return a - b;
    case kMultiply: return a * b;
    case kDivide:   return a / b;
    case kPower:    return std::pow(a, b);
    case kIsPositive: return a > 0 ? 1 : a <= 0 ? 0 : kNan;
    case kHypot:    return std::hypot(a, b);
    case kSqrt:     return std::sqrt(a);
    case kExp:      return std::exp(a);
    case kLog:      return std::log(a);
    case kLog1p:    return std::log1p(a);
    case kSoftplus: return std::max(a, 0.0) + std::log1p(std::exp(-std::abs(a)));
    case kExpit:    return 1 / (1 + std::exp(-a));
    case kTanh:     return std::tanh(a);
    case kCosh:     return std::cosh(a);
    case kSinh:     return std::sinh(a);
    case kErf:      return std::erf(a);
    case kSin:      return std::sin(a);
    case kCos:      return std::cos(a);
    default:        return kNan;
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

inline SecondJet Compute(Operation operation, const SecondJet& a, const SecondJet& b) {
  using enum Operation;
  const double x = a.value;
  switch (operation) {
    case kAdd:
      return {x + b.value, a.slope + b.slope, a.curvature + b.curvature};
    case kSubtract:
      return {x - b.value, a.slope - b.slope, a.curvature - b.curvature};
    case kMultiply:
      return {x * b.value, a.slope * b.value + x * b.slope,
              a.curvature * b.value + 2 * a.slope * b.slope + x * b.curvature};
    case kDivide: {
      const double ratio = x / b.value;
      const double slope = (a.slope - ratio * b.slope) / b.value;
      return {ratio, slope, (a.curvature - 2 * slope * b.slope - ratio * b.curvature) / b.value};
    }
    case kPower: {
      const double p = b.value;
      // At a kink, rounding may leave the base of |u|^p just below 0.
      if (x == 0 || (x < 0 && x > -1e-12 && !IsWhole(p)))
        return a.Through(std::pow(0, p), p * std::pow(0, p - 1), p * (p - 1) * std::pow(0, p - 2));
      const double lowered = std::pow(x, p - 1);
      return a.Through(x * lowered, p * lowered, p * (p - 1) * lowered / x);
    }
    case kHypot: {
      const double r = std::hypot(x, b.value);
      const double cosine = x / r;
      const double sine = b.value / r;
      return {r, cosine * a.slope + sine * b.slope,
              Square(cosine * b.slope - sine * a.slope) / r + cosine * a.curvature +
                  sine * b.curvature};
    }
    case kSoftplus:
    case kExpit: {
      const double small = std::exp(-std::abs(x));
      const double large = 1 / (1 + small);
      const double expit = x > 0 ? large : small * large;
      const double rate = small * large * large;
      return operation == kExpit ? a.Through(expit, rate, rate * (1 - 2 * expit))
                                 : a.Through(std::max(x, 0.0) + std::log1p(small), expit, rate);
    }
    default:
      break;
  }
  const double y = Compute(operation, x, x);
  switch (operation) {
    case kSqrt:
      return a.Through(y, 0.5 / y, -0.25 / y / x);
    case kExp:
      return a.Through(y, y, y);
    case kLog:
      return a.Through(y, 1 / x, -1 / x / x);
    case kLog1p:
      return a.Through(y, 1 / (1 + x), -1 / Square(1 + x));
    case kTanh: {
      const double slope = 1 / Square(std::cosh(x));
      return a.Through(y, slope, -2 * y * slope);
    }
    case kCosh:
      return a.Through(y, std::sinh(x), y);
    case kSinh:
      return a.Through(y, std::cosh(x), y);
    case kErf: {
      const double slope = 2 * std::numbers::inv_sqrtpi * std::exp(-x * x);
      return a.Through(y, slope, -2 * x * slope);
    }
    case kSin:
      return a.Through(y, std::cos(x), -y);
    case kCos:
      return a.Through(y, -std::sin(x), -y);
    default:
      return {y, 0, 0};
  }
}

}  // namespace replicurve
