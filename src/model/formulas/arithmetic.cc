#include "model/formulas/arithmetic.h"

namespace replicurve {
namespace {

// For a function whose value is the one that doubles get.
SecondJet OfOneArgument(Operation operation, const SecondJet& a) {
  using enum Operation;
  const double x = a.value;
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
    case kLogCosh:
      return a.Through(y, std::tanh(x), 1 / Square(std::cosh(x)));
    case kLogErfc: {
      const double hazard = NormalHazard(std::numbers::sqrt2 * x);
      return a.Through(y, -std::numbers::sqrt2 * hazard,
                       -2 * hazard * (hazard - std::numbers::sqrt2 * x));
    }
    case kSin:
      return a.Through(y, std::cos(x), -y);
    case kCos:
      return a.Through(y, -std::sin(x), -y);
    default:
      return {y, 0, 0};
  }
}

}  // namespace

SecondJet ComputeFunction(Operation operation, const SecondJet& a, const SecondJet& b) {
  using enum Operation;
  const double x = a.value;
  switch (operation) {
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
      return OfOneArgument(operation, a);
  }
}

}  // namespace replicurve
