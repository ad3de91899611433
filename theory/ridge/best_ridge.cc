// The ridge with the least test error. In the equations of square_loss.cc, at a fixed size n both
// the ridge and the test error are explicit in the resolution t:
//
//   ridge = t (n - df1),      test_mse = n (bias + noise) / (n - df2).
//
// So the search runs over ln t and needs no inner solve. The error can have several local minima;
// a scan brackets each, and each is refined as a root of the derivative, which gives twice the
// digits of a minimiser.

#include <algorithm>
#include <cmath>

#include "base/gsl.h"
#include "base/numbers.h"
#include "theory/numerics/scan.h"
#include "theory/ridge/resolution.h"
#include "theory/ridge/square_loss.h"

namespace replicurve {
namespace {

// A trend this small is rounding. Without noise, isotropic features are exactly flat at ridge 0.
constexpr double kFlat = 1e-13;

struct Candidate {
  double ridge;
  double test_mse;
  double lower_bound;  // On the test error here and at every larger t.
  double trend;        // In [-1, 1], with the sign of d test_mse / dt.
};

// d ln test_mse / d ln t = 2 (bias_growth - variance_decay).
// Below the resolution at ridge 0 the ridge is `negative`, and past its pole the error is infinite.
Candidate At(const Spectrum& spectrum, double n, double noise, double t, bool negative = false) {
  const SpectralSums sums = spectrum.Sums(t);
  const double n_minus_df1 =
      std::max(SamplesBeyond(spectrum.Dimension(t), n), negative ? -kInfinity : 0.0);
  const double n_minus_df2 = n_minus_df1 + sums.modes_hg;
  const double unexplained = sums.power_gg + noise;
  if (negative && n_minus_df2 <= 0) return {kNan, kInfinity, unexplained, -1};
  const double bias_growth = sums.power_hgg / unexplained;
  const double variance_decay = sums.modes_hhg / n_minus_df2;
  return {t * n_minus_df1, unexplained * (n / n_minus_df2), unexplained,
          (bias_growth - variance_decay) / (bias_growth + variance_decay)};
}

// Improves on `best` by a scan from ridge 0 down to the pole. With more samples than modes there is
// no need: a negative ridge then adds to both the bias and the variance.
Candidate BelowZero(const Spectrum& spectrum, double n, double noise, double ridgeless,
                    Candidate best) {
  const auto at = [&](double log_t) { return At(spectrum, n, noise, std::exp(log_t), true); };
  const auto trend = [&](double log_t) { return at(log_t).trend; };
  double log_t = std::log(ridgeless);
  Candidate here = at(log_t);
  if (here.trend < kFlat) here.trend = -1;  // A minimum at 0 itself is already known.
  while (std::isfinite(here.test_mse) &&
         log_t - kScanStep > std::log(spectrum.finest_resolution())) {
    const Candidate next = at(log_t - kScanStep);
    if (next.trend < 0 && here.trend >= 0) {
      const double root = FindRoot(trend, log_t - kScanStep, log_t, kLogTolerance);
      if (std::isnan(root)) return {kNan};
      best = std::ranges::min(best, at(root), {}, &Candidate::test_mse);
    }
    here = next;
    log_t -= kScanStep;
  }
  return best;
}

}  // namespace

double BestRidge(const Spectrum& spectrum, double samples, double noise, bool negative) {
  const Solution ridgeless = SolveSquareLoss(spectrum, {samples, 0, noise});
  if (ridgeless.test_mse == 0) return 0;
  // An infinite ridge is best only if there is nothing to learn, or nothing to learn it from.
  if (samples == 0 || spectrum.Sums(spectrum.largest_eigenvalue()).power_hgg == 0) return kInfinity;

  const auto at = [&](double log_t) { return At(spectrum, samples, noise, std::exp(log_t)); };
  const auto trend = [&](double log_t) { return at(log_t).trend; };
  const double finest = std::log(spectrum.finest_resolution());
  double log_t = IsFailure(ridgeless.status) ? finest : std::log(ridgeless.resolution);
  if (ridgeless.resolution == 0) {
    // Past the rank a small ridge always helps, and below every eigenvalue there is one minimum.
    log_t = std::log(spectrum.smallest_eigenvalue()) - kBeyondSpectrum;
    while (log_t > finest && trend(log_t) >= 0) log_t -= kBeyondSpectrum;
    if (log_t <= finest) return kNan;
  }

  Candidate best{kNan, kInfinity, 0, 0};
  Candidate here = at(log_t);
  if (here.trend > -kFlat) {
    here.trend = 0;
    best = {IsFailure(ridgeless.status) ? kNan : 0, here.test_mse, 0, 0};
  }
  const double top = std::log(spectrum.largest_eigenvalue()) + kBeyondSpectrum;
  while (here.lower_bound < best.test_mse && (log_t < top || here.trend < 0)) {
    const Candidate next = at(log_t + kScanStep);
    if (here.trend < 0 && next.trend >= 0) {
      const double root = FindRoot(trend, log_t, log_t + kScanStep, kLogTolerance);
      if (std::isnan(root)) return kNan;
      best = std::ranges::min(best, at(root), {}, &Candidate::test_mse);
    }
    here = next;
    log_t += kScanStep;
  }
  if (negative && ridgeless.resolution > 0)
    best = BelowZero(spectrum, samples, noise, ridgeless.resolution, best);
  return best.ridge;
}

}  // namespace replicurve
