#pragma once

#include "model/labels/likelihood.h"
#include "theory/labels/label_model.h"

namespace replicurve {

// Where the profile, smoothed over this variance and the noise, varies as a function of x, if its
// argument is (x - origin) / stretch.
void AddFeatures(const Profile& profile, double variance, std::span<const NoiseComponent> noise,
                 double origin, double stretch, std::vector<Feature>& features);

// The density of the margin among points of one class, of which a share profile(z) counts. The
// result keeps references to the profile and the noise.
[[nodiscard]] FieldDensity MarginDensity(const Profile& profile, double label, double signal,
                                         std::span<const NoiseComponent> noise,
                                         const Overlaps& overlaps);

}  // namespace replicurve
