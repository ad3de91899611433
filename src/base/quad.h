#pragma once

#include <cmath>

// Arithmetic with 34 digits, and one name for each function in both precisions.
namespace replicurve {

#ifdef __x86_64__
using Quad = __float128;

// The C library has these, but does not declare them to every compiler.
Quad Sin(Quad x) noexcept __asm__("sinf128");
Quad Cos(Quad x) noexcept __asm__("cosf128");
Quad Asin(Quad x) noexcept __asm__("asinf128");
Quad Acos(Quad x) noexcept __asm__("acosf128");
Quad Exp(Quad x) noexcept __asm__("expf128");
Quad Log(Quad x) noexcept __asm__("logf128");
Quad Sqrt(Quad x) noexcept __asm__("sqrtf128");
Quad Log1p(Quad x) noexcept __asm__("log1pf128");
Quad Tanh(Quad x) noexcept __asm__("tanhf128");
Quad Erf(Quad x) noexcept __asm__("erff128");
Quad Pow(Quad x, Quad y) noexcept __asm__("powf128");
#else
using Quad = long double;
static_assert(sizeof(Quad) == 16);

inline Quad Sin(Quad x) { return std::sin(x); }
inline Quad Cos(Quad x) { return std::cos(x); }
inline Quad Asin(Quad x) { return std::asin(x); }
inline Quad Acos(Quad x) { return std::acos(x); }
inline Quad Exp(Quad x) { return std::exp(x); }
inline Quad Log(Quad x) { return std::log(x); }
inline Quad Sqrt(Quad x) { return std::sqrt(x); }
inline Quad Log1p(Quad x) { return std::log1p(x); }
inline Quad Tanh(Quad x) { return std::tanh(x); }
inline Quad Erf(Quad x) { return std::erf(x); }
inline Quad Pow(Quad x, Quad y) { return std::pow(x, y); }
#endif

inline double Asin(double x) { return std::asin(x); }
inline double Acos(double x) { return std::acos(x); }
inline double Exp(double x) { return std::exp(x); }
inline double Sqrt(double x) { return std::sqrt(x); }
inline double Sin(double x) { return std::sin(x); }
inline double Cos(double x) { return std::cos(x); }
inline double Log(double x) { return std::log(x); }
inline double Log1p(double x) { return std::log1p(x); }
inline double Tanh(double x) { return std::tanh(x); }
inline double Erf(double x) { return std::erf(x); }
inline double Pow(double x, double y) { return std::pow(x, y); }
inline double Hypot(double x, double y) { return std::hypot(x, y); }
inline Quad Hypot(Quad x, Quad y) { return Sqrt(x * x + y * y); }

template <typename Real>
inline const Real kPi = Acos(Real(-1));

}  // namespace replicurve
