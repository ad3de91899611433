#pragma once

#include <functional>
#include <span>

#include "model/labels/noise.h"
#include "model/labels/profile.h"

// The probability of a label, as a function of z.
namespace replicurve {

// Of a class, after any flips.
[[nodiscard]] double ClassProbability(const Teacher& teacher, double label, double z);

// A function of z, where the teacher's output has the variance `signal`.
[[nodiscard]] Profile ProfileOver(const std::function<double(double)>& function,
                                  std::span<const double> kinks, double signal,
                                  std::span<const NoiseComponent> noise, double accuracy = 5e-14);

[[nodiscard]] Profile ClassProfile(const Teacher& teacher, double label, double signal,
                                   std::span<const NoiseComponent> noise);

// The profile's mean if the teacher's output is Gaussian with this mean and variance, and the noise
// is added to that; then its first three derivatives in the mean.
[[nodiscard]] std::array<double, 4> SmoothedOver(const Profile& profile, double mean,
                                                 double variance,
                                                 std::span<const NoiseComponent> noise);

}  // namespace replicurve
