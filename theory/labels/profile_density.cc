// Given the student's output omega, the teacher's is Gaussian with the mean m (omega - b) / q and
// the variance V = rho - m^2 / q. The density of a class is that of omega, times the class's
// profile smoothed over that Gaussian. By the heat equation, d/dV of the latter is half its
// curvature.

#include "theory/labels/profile_density.h"

namespace replicurve {

void AddFeatures(const Profile& profile, double variance, std::span<const NoiseComponent> noise,
                 double origin, double stretch, std::vector<Feature>& features) {
  const double size = std::abs(stretch);
  if (!std::isfinite(size)) return;
  for (const NoiseComponent& part : noise) {
    const double blur = std::sqrt(variance + part.variance);
    for (const double kink : profile.kinks())
      features.push_back(Feature::Gaussian(origin + stretch * kink, size * blur));
    for (const Profile::Panel& panel : profile.panels()) {
      const double width = panel.high - panel.low;
      if (panel.flat && std::isfinite(panel.high))
        features.push_back(Feature::Gaussian(origin + stretch * panel.high, size * blur));
      if (panel.flat) continue;
      features.push_back(Feature::Uniform(origin + stretch * (panel.low + width / 2),
                                          size * std::max(1.5 * width, 3.7 * blur),
                                          size * (width / 2 + kGaussianReach * blur)));
    }
  }
}

FieldDensity MarginDensity(const Profile& profile, double label, double signal,
                           std::span<const NoiseComponent> noise, const Overlaps& overlaps) {
  const Jet precision = 1.0 / sqrt(overlaps.q);
  const Jet along = overlaps.m * precision;
  const Jet variance = signal > 0 ? signal * overlaps.orthogonal / overlaps.q : Jet(1e-12);
  const Jet b = overlaps.intercept;
  const auto weights = [=, &profile](const Jet& u) -> FieldDensity::Weights {
    const Jet x = (label * u - b) * precision;
    const Jet mean = along * x;
    const auto [share, slope, curvature, third] = SmoothedOver(profile, mean.a, variance.a, noise);
    const Jet envelope = NormalDensity(x) * precision;
    const Jet density = envelope * Jet(share, slope * mean.v + curvature / 2 * variance.v);
    return {density, label * envelope * Jet(slope, curvature * mean.v + third / 2 * variance.v),
            label * density};
  };
  const double centre = label * b.a;
  const double deviation = 1 / precision.a;
  std::vector<Feature> features = {Feature::Gaussian(centre, deviation)};
  const double stretch = label * overlaps.q.a / overlaps.m.a;
  AddFeatures(profile, variance.a, noise, centre, stretch, features);

  // The density ends where the profile does.
  double low = centre - kGaussianReach * deviation;
  double high = centre + kGaussianReach * deviation;
  const double blur =
      std::sqrt(variance.a + std::ranges::max(noise, {}, &NoiseComponent::variance).variance);
  for (const double side : {-1, 1}) {
    const Profile::Panel& end = side < 0 ? profile.panels().front() : profile.panels().back();
    const double edge =
        centre + stretch * ((side < 0 ? end.high : end.low) + side * kGaussianReach * blur);
    if (end.coefficients[0] != 0 || !std::isfinite(edge)) continue;
    if (side * stretch < 0) {
      low = std::clamp(edge, low, high);
    } else {
      high = std::clamp(edge, low, high);
    }
  }
  return {weights, std::move(features), low, high};
}

}  // namespace replicurve
