// The size at which the test error meets a target. In the equations of square_loss.cc, at a fixed
// ridge both the size and the test error are explicit in the resolution t:
//
//   n = df1 + ridge / t,      test_mse = n (bias + noise) / (n - df2),
//
// and n grows as t falls. The search lowers t until the error first meets the target.

#include <algorithm>
#include <cmath>

#include "base/gsl.h"
#include "base/numbers.h"
#include "theory/numerics/scan.h"
#include "theory/ridge/square_loss.h"

namespace replicurve {
namespace {

SampleSize SizeOrOutOfRange(double samples) {
  return std::isfinite(samples) ? SampleSize{Status::kOk, samples}
                                : SampleSize{Status::kOutOfRange};
}

SampleSize AtFixedRidge(const Spectrum& spectrum, double ridge, double noise, double target) {
  const auto above_target = [&](double log_t) {
    const double t = std::exp(log_t);
    const SpectralSums sums = spectrum.Sums(t);
    const double variance = (sums.power_gg + noise) * (sums.modes_hh / (ridge / t + sums.modes_hg));
    return (sums.power_gg + variance - (target - noise)) / target;
  };
  // The bias only grows with t, so start where it alone exceeds the target.
  double start = std::log(spectrum.largest_eigenvalue());
  while (spectrum.Sums(std::exp(start)).power_gg <= target - noise) start += 1;
  if (!(above_target(start) > 0)) return {Status::kOutOfRange};

  const double floor = spectrum.unlearnable() + noise;  // The error that no student avoids.
  const bool meets_rank = ridge == 0 && std::isfinite(spectrum.rank());
  double stop = std::log(spectrum.finest_resolution());
  if (meets_rank && floor > 0) {
    // At a smaller t, n is so near the rank that floor / (1 - gamma) alone exceeds the target.
    const double below_all = std::log(spectrum.smallest_eigenvalue()) - kBeyondSpectrum;
    stop = std::max(stop, below_all + std::log(floor / target));
  }
  const double t = std::exp(FirstRoot(above_target, start, stop, -kScanStep));
  if (t > 0) return SizeOrOutOfRange(spectrum.Sums(t).modes_h + ridge / t);
  // Past the rank, test_mse = floor n / (n - rank).
  if (meets_rank) return SizeOrOutOfRange(spectrum.rank() * (target / (target - floor)));
  // With infinitely many modes and no ridge, gamma tends to a constant and amplifies the floor.
  const SpectralSums last = spectrum.Sums(spectrum.finest_resolution());
  const bool unreachable = ridge == 0 && floor * (last.modes_h / last.modes_hg) >= target;
  return {unreachable ? Status::kUnreachable : Status::kOutOfRange};
}

// More samples at the same t only lower the error, so the best error falls monotonically.
SampleSize AtBestRidge(const Spectrum& spectrum, double noise, double target) {
  const auto above_target = [&](double log_n) {
    const double n = std::exp(log_n);
    const double ridge = std::isfinite(n) ? BestRidge(spectrum, n, noise) : kNan;
    if (std::isnan(ridge)) return kNan;
    return (SolveSquareLoss(spectrum, {n, ridge, noise}).excess_mse - (target - noise)) / target;
  };
  const bool needs_more = above_target(0) > 0;
  double near = 0;
  double far = needs_more ? 1 : -1;
  for (double value = above_target(far); needs_more ? value > 0 : value <= 0;
       value = above_target(far)) {
    const double step = std::clamp(far, -16.0, 16.0);
    near = far;
    far += step;
  }
  return SizeOrOutOfRange(
      std::exp(FindRoot(above_target, std::min(near, far), std::max(near, far), kLogTolerance)));
}

}  // namespace

SampleSize SamplesForTarget(const Spectrum& spectrum, std::optional<double> ridge, double noise,
                            double target_mse) {
  if (target_mse - noise >= spectrum.signal() * (1 - 64 * kEpsilon)) return SizeOrOutOfRange(0);

  if (target_mse == 0 && spectrum.unlearnable() + noise == 0 && ridge.value_or(0) == 0 &&
      std::isfinite(spectrum.rank())) {
    return SizeOrOutOfRange(spectrum.rank());
  }
  if (target_mse - noise <= spectrum.unlearnable() || ridge == kInfinity) {
    return {Status::kUnreachable};
  }
  return ridge ? AtFixedRidge(spectrum, *ridge, noise, target_mse)
               : AtBestRidge(spectrum, noise, target_mse);
}

}  // namespace replicurve
