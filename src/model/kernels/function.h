#pragma once

#include <algorithm>
#include <cmath>

#include "base/quad.h"
#include "model/kernels/activation.h"
#include "model/kernels/typed_activation.h"
#include "model/kernels/typed_kernel.h"
#include "replicurve/kernel.h"

// A kernel as a function of u = x.x' / D, or of u = 1 - r^2 / (2 D), which on the sphere and the
// hypercube is the same. The spectrum takes it in quadruple precision, a simulation in double.
namespace replicurve {

// Continues Horner's rule for the series and its derivative over terms `end - 1` down to `first`.
template <typename Real>
Dual<Real> AddTanhTerms(Dual<Real> sum, Real square, std::size_t first, std::size_t end) {
  const std::span<const double> series = TanhSeries();
  for (std::size_t k = end; k-- > first;) {
    sum = {sum.value * square + series[k],
           sum.slope * square + static_cast<double>(2 * k + 1) * series[k]};
  }
  return sum;
}

template <typename Real>
Dual<Real> TanhDual(Real c) {
  constexpr std::size_t kLargeTerms = 40;  // The others are below 1e-13, and need fewer digits.
  const std::size_t end = TermsThatMatter(c * c, TanhSeries().size());
  const auto small =
      AddTanhTerms<long double>({0, 0}, static_cast<long double>(c * c), kLargeTerms, end);
  const auto sum =
      AddTanhTerms<Real>({static_cast<Real>(small.value), static_cast<Real>(small.slope)}, c * c, 0,
                         std::min(end, kLargeTerms));
  return {c * sum.value, sum.slope};
}

template <typename Real>
Dual<Real> DualOf(Activation activation, Real c) {
  const Real pi = kPi<Real>;
  switch (activation) {
    case Activation::kRelu: {
      const Real share = Acos(-c) / pi;
      return {Sqrt((1 - c) * (1 + c)) / pi + c * share, share};
    }
    case Activation::kErf: {
      static const Real at_one = Asin(Real(2) / 3);
      return {Asin(2 * c / 3) / at_one, 2 / (Sqrt(9 - 4 * c * c) * at_one)};
    }
    case Activation::kScaledErf:
      return {6 * Asin(c / 2) / pi, 6 / (Sqrt(4 - c * c) * pi)};
    case Activation::kTanh:
      return TanhDual(c);
    case Activation::kSign:
      return {2 * Asin(c) / pi, 0};  // It has no tangent kernel.
    case Activation::kFourier:
      return {Exp(c - 1), Exp(c - 1)};
    default:
      return {c, 1};
  }
}

// exp(-s) times a polynomial of this order in s = sqrt(2 order + 1) r / length_scale.
template <typename Real>
Real MaternOf(int order, Real s) {
  Real term = 1;
  Real sum = 1;
  for (int i = 1; i <= order; ++i) {
    term *= 2 * s * (order - i + 1) / (i * (2 * order - i + 1));
    sum += term;
  }
  return sum * Exp(-s);
}

// With S_0 = T_0 = u, a network's NNGP kernel S and tangent kernel T of depth l are
//
//   S_l = dual(S_(l-1)),      T_l = S_l + T_(l-1) dual'(S_(l-1)).
template <typename Real>
Real KernelAt(const Kernel& kernel, int dimension, Real u) {
  const auto scaled_square = [&] {
    return 2 * dimension * (1 - u) / (Real(kernel.length_scale) * kernel.length_scale);
  };
  switch (kernel.kind) {
    case Kernel::Kind::kSeries: {
      Real sum = 0;
      for (std::size_t k = kernel.coefficients.size(); k-- > 0;)
        sum = sum * u + kernel.coefficients[k];
      return sum;
    }
    case Kernel::Kind::kRbf:
      return Exp(-scaled_square() / 2);
    case Kernel::Kind::kMatern:
      return MaternOf(static_cast<int>(kernel.smoothness),
                      Sqrt(std::max(2 * kernel.smoothness * scaled_square(), Real(0))));
    case Kernel::Kind::kTyped:
      return (*kernel.typed)(u, Sqrt(2 * dimension * (1 - u)));
    default:
      const TypedActivation* typed = kernel.activation.typed();
      Real nngp = u;
      Real ntk = u;
      for (int layer = 0; layer < kernel.depth; ++layer) {
        const Real c = std::clamp(nngp, Real(-1), Real(1));
        const Dual<Real> dual =
            typed != nullptr ? typed->DualAt(c) : DualOf(kernel.activation.built_in(), c);
        nngp = dual.value;
        ntk = nngp + ntk * dual.slope;
      }
      return kernel.kind == Kernel::Kind::kNngp ? nngp : ntk;
  }
}

}  // namespace replicurve
