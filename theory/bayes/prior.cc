#include "theory/bayes/prior.h"

#include <array>
#include <cmath>
#include <numbers>

#include "base/normal.h"
#include "base/numbers.h"
#include "theory/numerics/panels.h"

// For one weight theta, of variance 1 where it is not zero, seen as y = sqrt(snr) theta + Z.
namespace replicurve {
namespace {

struct AtObservation {
  double density;
  double mean;
  double variance;
};

template <typename Posterior>
WeightPosterior Average(std::span<const Feature> features, double reach, const Posterior& at) {
  WeightPosterior sum{.information = -std::log(2 * std::numbers::pi * std::numbers::e) / 2};
  ForEachNode(features, 0, reach, [&](double y, double weight) {
    const auto [density, mean, variance] = at(y);
    if (!(density > 0)) return;
    sum.q += 2 * weight * density * mean * mean;
    sum.mmse += 2 * weight * density * variance;
    sum.information -= 2 * weight * density * std::log(density);
  });
  return sum;
}

WeightPosterior OfBinary(double snr, double density) {
  constexpr double kNoErrors = 70;  // The separation at which the error underflows.
  const double s = std::sqrt(snr);
  if (s > (density < 1 ? kNoErrors : kNoErrors / 2)) {
    return {density, 0,
            -density * std::log(density / 2) -
                (density < 1 ? (1 - density) * std::log1p(-density) : 0)};
  }
  const double boundary =
      density < 1 ? std::max(s / 2 + std::log(2 * (1 - density) / density) / s, 0.0) : 0;
  const std::array features = {Feature::Gaussian(0, 1), Feature::Gaussian(s, 1),
                               Feature::Pole(0, std::numbers::pi / (2 * s)),
                               Feature::Pole(boundary, std::numbers::pi / (2 * s))};
  return Average(features, s + 9, [&](double y) {
    const double odds_change = std::expm1(-2 * y * s);
    const double plus = density / 2 * NormalDensity(y - s);
    const double minus = density / 2 * NormalDensity(y + s);
    const double zero = density < 1 ? (1 - density) * NormalDensity(y) : 0;
    const double all = plus + minus + zero;
    return AtObservation{all, -odds_change * plus / all,
                         4 * (plus / all) * (minus / all) + zero / all * ((plus + minus) / all)};
  });
}

WeightPosterior OfSparseGaussian(double snr, double density) {
  const double wide = std::sqrt(1 + snr);
  const double log_odds = std::log((1 - density) / density * wide);
  const double boundary = std::sqrt(std::max(2 * log_odds * (1 + 1 / snr), 0.0));
  const std::array features = {Feature::Gaussian(0, 1), Feature::Gaussian(0, wide),
                               Feature::Pole(boundary, 2.5 / std::clamp(boundary, 2.0, 20.0))};
  return Average(features, kGaussianReach * wide, [&](double y) {
    const double zero = (1 - density) * NormalDensity(y);
    const double other = density * NormalDensity(y / wide) / wide;
    const double all = zero + other;
    const double mean = std::sqrt(snr) * y / (1 + snr);
    return AtObservation{all, other / all * mean,
                         other / all * (1 / (1 + snr) + zero / all * mean * mean)};
  });
}

// A weight for each mode.
class IndependentPrior final : public BayesPrior {
 public:
  IndependentPrior(const Spectrum& spectrum, const Teacher& teacher)
      : matched_(spectrum.TeacherAsPrior()),
        unit_(matched_.trace() / (matched_.signal() - matched_.unlearnable())),
        prior_(teacher.prior),
        density_(teacher.density) {}

  [[nodiscard]] WeightPosterior At(double q_hat) const override {
    if (prior_ != Prior::kBinary && density_ == 1) {
      const SpectralSums sums = matched_.Sums(Resolution(q_hat));
      return {sums.power_h, sums.power_g, matched_.LogDeterminant(Resolution(q_hat)) / 2,
              matched_.unlearnable()};
    }
    const double snr = q_hat / first_scale();
    const WeightPosterior one =
        prior_ == Prior::kBinary ? OfBinary(snr, density_) : OfSparseGaussian(snr, density_);
    const double size = matched_.signal() / density_;
    return {size * one.q, size * one.mmse, matched_.rank() * one.information};
  }

  [[nodiscard]] double Resolution(double q_hat) const override { return unit_ / q_hat; }
  [[nodiscard]] double unknown_weights() const override { return matched_.rank(); }
  [[nodiscard]] double first_scale() const override {
    return unit_ / matched_.largest_eigenvalue() * density_;
  }
  [[nodiscard]] double last_scale() const override {
    return unit_ / matched_.smallest_eigenvalue() * density_;
  }
  [[nodiscard]] double largest_q_hat() const override {
    return unit_ / matched_.finest_resolution();
  }

 private:
  Spectrum matched_;
  double unit_;
  Prior prior_;
  double density_;
};

}  // namespace

BayesPriorPointer PriorOf(const Spectrum& spectrum, const Teacher& teacher) {
  if (spectrum.level_count() == 0) return PriorThroughFeatures(spectrum, teacher);
  return std::make_unique<IndependentPrior>(spectrum, teacher);
}

}  // namespace replicurve
