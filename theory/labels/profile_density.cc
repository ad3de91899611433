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
  const double reach = kGaussianReach * deviation;
  const double blur =
      kGaussianReach *
      std::sqrt(variance.a + std::ranges::max(noise, {}, &NoiseComponent::variance).variance);
  const auto [first, last] = profile.Support();
  const auto image = [&](double z) { return centre + std::clamp(stretch * z, -reach, reach); };
  const auto [low, high] = std::isfinite(stretch)
                               ? std::minmax({image(first - blur), image(last + blur)})
                               : std::pair(centre - reach, centre + reach);
  return {weights, std::move(features), low, high};
}

}  // namespace replicurve
