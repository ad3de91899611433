// The self-consistent equation of Canatar, Bordelon and Pehlevan, for t = kappa / n:
//
//   n = df1(t) + ridge / t,      df1 = sum_k eta_k / (eta_k + t).
//
// With df1 = whole + gained - lost (SplitDimension), it reads falling = rising, where
//
//   falling = ridge / t + gained + max(whole - n, 0)
//   rising  =             lost   + max(n - whole, 0).
//
// Both are sums of positive terms, and both are nearly powers of t. So Newton's method on
// ln(falling / rising) in ln t takes few steps, and finds the root to rounding at any scale.

#include "theory/ridge/resolution.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "theory/ridge/negative_ridge.h"

namespace replicurve {
namespace {

constexpr int kMostSteps = 200;

// Convergence is quadratic, so after a step this short the error is rounding.
constexpr double kLastStep = 1e-7;

double NewtonStep(const Spectrum& spectrum, double n, double ridge, double t) {
  const SplitDimension df1 = spectrum.Dimension(t);
  const double falling = ridge / t + df1.gained + std::max(df1.whole - n, 0.0);
  const double rising = df1.lost + std::max(n - df1.whole, 0.0);
  if (falling == 0 || rising == 0 || std::isinf(falling)) return (falling - rising) * kInfinity;
  const double slope = (ridge / t + df1.gained_rate) / falling + df1.lost_rate / rising;
  const double mismatch = std::log(falling / rising);
  return mismatch == 0 ? 0 : mismatch / slope;
}

// A step that would leave the upper half-plane is replaced by one of the fixed-point iteration,
// which stays in it.
ComplexResolution ComplexNewton(const Spectrum& spectrum, double samples, std::complex<double> z,
                                std::complex<double> t) {
  bool last = false;
  for (int i = 0; i < kMostSteps; ++i) {
    const ComplexSums sums = spectrum.Sums(t);
    const std::complex<double> residual = t * (1.0 - sums.modes_h / samples) - z;
    const std::complex<double> step = residual / (1.0 - (sums.modes_h - sums.modes_hg) / samples);
    const double size = std::norm(step / t);
    if (last || size < 1e-30) return {t, sums};
    last = size < 1e-15 || std::norm(residual / t) < 1e-28;
    t -= (t - step).imag() > 0 ? step : residual;
  }
  return {kNan};
}

// Far to the left the root is near z, and Newton's method approaches it steadily from there.
// Elsewhere the root for |z| gives the start.
std::complex<double> FirstGuess(const Spectrum& spectrum, double samples, std::complex<double> z) {
  if (-z.real() > std::max(spectrum.largest_eigenvalue(), 2 * z.imag())) return z;
  const auto [status, real_root] = SolveResolution(spectrum, samples, samples * std::abs(z));
  if (status != Status::kOk) return kNan;
  const SplitDimension df1 = spectrum.Dimension(real_root);
  const double n_minus_df1 = samples * std::abs(z) / real_root;
  return std::polar(real_root,
                    std::arg(z) * n_minus_df1 / (n_minus_df1 + df1.gained_rate + df1.lost_rate));
}

}  // namespace

Resolution SolveResolution(const Spectrum& spectrum, double samples, double ridge, double hint) {
  if (ridge < 0) return SolveNegativeResolution(spectrum, samples, ridge);
  if (samples == 0 || std::isinf(ridge)) return {Status::kOk, kInfinity};
  if (ridge == 0 && samples >= spectrum.rank()) return {Status::kOk, 0};

  // The bracket follows from 0 < df1 < trace / t.
  double low = std::max(ridge / samples / 2, spectrum.finest_resolution());
  double high = 2 * (ridge + spectrum.trace()) / samples;
  if (!(high < 1e6 * Spectrum::kLargestTotal && low < high)) return {Status::kOutOfRange};

  double t = low < hint && hint < high ? hint : high / 2;
  double previous_step = kInfinity;
  for (int i = 0; i < kMostSteps; ++i) {
    const double step = NewtonStep(spectrum, samples, ridge, t);
    if (std::abs(step) <= kLastStep) return {Status::kOk, t + t * (step + step * step / 2)};
    (step > 0 ? low : high) = t;
    if (high < 1.001 * spectrum.finest_resolution()) return {Status::kOutOfRange};

    const double next = t * std::exp(step);
    const bool helps = low < next && next < high && std::abs(step) < 0.8 * previous_step;
    t = helps ? next : std::sqrt(low) * std::sqrt(high);
    previous_step = helps ? std::abs(step) : kInfinity;
  }
  return {Status::kNotConverged};
}

// Close to the cut Newton's method may wander. Then the root is followed down from far above it.
ComplexResolution SolveComplexResolution(const Spectrum& spectrum, double samples,
                                         std::complex<double> z, std::complex<double> hint) {
  const std::complex<double> start = hint.imag() > 0 ? hint : FirstGuess(spectrum, samples, z);
  if (std::isnan(start.real())) return {kNan};
  ComplexResolution root = ComplexNewton(spectrum, samples, z, start);
  if (!std::isnan(root.t.real()) || !(z.imag() > 0 && z.real() < 0)) return root;
  std::complex<double> above(z.real(), std::abs(z));
  root.t = FirstGuess(spectrum, samples, above);
  while (above != z && !std::isnan(root.t.real())) {
    above.imag(std::max(above.imag() / 2, z.imag()));
    root = ComplexNewton(spectrum, samples, above, root.t);
  }
  return root;
}

}  // namespace replicurve
