#pragma once

#include <cmath>
#include <complex>

// Values that come from sums whose terms cancel, and what rounding leaves of them.
namespace replicurve {

using Complex = std::complex<double>;

// Bounds on the relative error: within the first no slower method is tried, and beyond the second
// there is no result. The true error is far smaller than its bound.
inline constexpr double kAccurate = 1e-7;
inline constexpr double kUsable = 1e-4;

[[nodiscard]] inline double Size(Complex z) { return std::abs(z.real()) + std::abs(z.imag()); }

struct ComplexSum {
  Complex value;
  double size = 0;  // Of the terms that cancel in it. Rounding leaves a share of this.
};

[[nodiscard]] inline ComplexSum OneTerm(Complex z) { return {z, Size(z)}; }

[[nodiscard]] inline ComplexSum operator+(const ComplexSum& a, const ComplexSum& b) {
  return {a.value + b.value, a.size + b.size};
}
[[nodiscard]] inline ComplexSum operator-(const ComplexSum& a, const ComplexSum& b) {
  return {a.value - b.value, a.size + b.size};
}
[[nodiscard]] inline ComplexSum operator*(const ComplexSum& a, Complex factor) {
  return {a.value * factor, a.size * Size(factor)};
}
[[nodiscard]] inline ComplexSum operator/(const ComplexSum& a, const ComplexSum& b) {
  const Complex inverse = 1.0 / b.value;
  const Complex ratio = a.value * inverse;
  return {ratio, (a.size + Size(ratio) * b.size) * Size(inverse)};
}

struct Rounded {
  [[nodiscard]] bool IsWithin(double share) const { return error <= share * value; }
  Rounded operator+(const Rounded& other) const {
    return {value + other.value, error + other.error};
  }

  double value = 0;
  double error = 0;  // A bound on what rounding and the quadrature leave.
};

struct RoundedErrors {
  [[nodiscard]] bool IsWithin(double share) const {
    return excess.IsWithin(share) && train.IsWithin(share);
  }
  RoundedErrors operator+(const RoundedErrors& other) const {
    return {excess + other.excess, train + other.train};
  }
  void KeepBetter(const RoundedErrors& other) {
    if (other.excess.error < excess.error) excess = other.excess;
    if (other.train.error < train.error) train = other.train;
  }

  Rounded excess;
  Rounded train;
};

}  // namespace replicurve
