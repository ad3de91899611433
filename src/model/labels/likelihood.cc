#include "model/labels/likelihood.h"

#include <algorithm>
#include <cmath>

namespace replicurve {

double ClassProbability(const Teacher& teacher, double label, double z) {
  const double positive = teacher.law.Probability(z);
  return teacher.flip + (1 - 2 * teacher.flip) * (label > 0 ? positive : 1 - positive);
}

Profile ProfileOver(const std::function<double(double)>& function, std::span<const double> kinks,
                    double signal, std::span<const NoiseComponent> noise, double accuracy) {
  constexpr double kDeviations = 10;
  const auto spread = [signal](const NoiseComponent& part) {
    return std::sqrt(std::max(signal + part.variance, 1e-12));
  };
  return {function, kinks, spread(std::ranges::max(noise, {}, &NoiseComponent::share)),
          kDeviations * spread(std::ranges::max(noise, {}, &NoiseComponent::variance)), accuracy};
}

Profile ClassProfile(const Teacher& teacher, double label, double signal,
                     std::span<const NoiseComponent> noise) {
  return ProfileOver([&](double z) { return ClassProbability(teacher, label, z); },
                     teacher.law.kinks(), signal, noise);
}

std::array<double, 4> SmoothedOver(const Profile& profile, double mean, double variance,
                                   std::span<const NoiseComponent> noise) {
  std::array<double, 4> sums{};
  for (const NoiseComponent& part : noise) {
    const double deviation = std::sqrt(variance + part.variance);
    const std::array<double, 4> moments = profile.Smoothed(mean, deviation);
    double factor = part.share;
    for (std::size_t k = 0; k < sums.size(); ++k, factor /= deviation)
      sums[k] += factor * moments[k];
  }
  return sums;
}

}  // namespace replicurve
