#include "theory/replica/channels/field_density.h"

#include <cmath>
#include <numbers>

#include "base/numbers.h"

namespace replicurve {

FieldDensity::FieldDensity(const LabelModel& labels, const Overlaps& overlaps, double only_label) {
  const LabelLaw& law = labels.teacher.law;
  if (law.is_linear()) {
    for (const auto& [share, variance] : labels.noise) {
      AddBump(share, overlaps.intercept, overlaps.excess + variance, 0, 1);
    }
  } else if (law.is_absolute()) {
    // A convex student has m = 0 here, and a Gaussian minus a half-normal is skew-normal.
    const double label_variance = labels.signal + VarianceOf(labels.noise);
    // Rounding must resolve its edge at the intercept. So slight a blur changes no average.
    const Jet q = overlaps.q + 1e-20 * label_variance;
    const Jet total = q + label_variance;
    AddBump(2, overlaps.intercept, total, 0, 1);
    untilted_ = 0;
    AddTilt(1, -sqrt(label_variance / (total * q)), Jet(0));
  } else if (law.is_mixture()) {
    AddClasses(labels, overlaps, only_label);
  } else {
    AddSignTeacher(labels, overlaps);
  }
  if (untilted_ == 0) TrimTiltedSide();
}

// A mixture has no label noise. The solver's trace of it blurs the margins instead.
void FieldDensity::AddClasses(const LabelModel& labels, const Overlaps& overlaps,
                              double only_label) {
  const Teacher& teacher = labels.teacher;
  for (const double y : {1, -1}) {
    for (const double kept : {1, -1}) {  // The label is kept * y.
      const double share = (y > 0 ? teacher.balance : 1 - teacher.balance) *
                           (kept > 0 ? 1 - teacher.flip : teacher.flip);
      if (share == 0 || only_label == -kept * y) continue;
      AddBump(share, kept * (overlaps.m + y * overlaps.intercept),
              overlaps.q + VarianceOf(labels.noise), kept, kept * y);
    }
  }
}

// Given omega, z is Gaussian with mean m omega / q and variance rho - m^2 / q. By symmetry b = 0.
void FieldDensity::AddSignTeacher(const LabelModel& labels, const Overlaps& overlaps) {
  AddBump(2, Jet(0), overlaps.q, 0, 0);
  untilted_ = labels.teacher.flip;
  const Jet unexplained = labels.signal * overlaps.orthogonal / overlaps.q;
  for (const auto& [share, variance] : labels.noise) {
    const Jet precision = 1.0 / sqrt(unexplained + variance);
    const double kept = share * (1 - 2 * labels.teacher.flip);
    AddTilt(kept, overlaps.m / overlaps.q * precision, kept * precision);
  }
}

void FieldDensity::AddBump(double share, const Jet& mean, const Jet& variance, double signal,
                           double intercept) {
  const Jet deviation = sqrt(variance);
  bumps_.push_back({mean, 1.0 / deviation, share / deviation, signal, intercept});
  features_.push_back(Feature::Gaussian(mean.a, deviation.a));
  low_ = std::min(low_, mean.a - kGaussianReach * deviation.a);
  high_ = std::max(high_, mean.a + kGaussianReach * deviation.a);
}

void FieldDensity::AddTilt(double share, const Jet& slope, const Jet& signal) {
  tilts_.push_back({share, slope, signal});
  const Bump& bump = bumps_.front();
  features_.push_back(Feature::Gaussian(bump.mean.a, 1 / std::hypot(slope.a, bump.precision.a)));
}

void FieldDensity::TrimTiltedSide() {
  const Bump& bump = bumps_.front();
  const double slope =
      std::ranges::min(tilts_, {}, [](const Tilt& tilt) { return std::abs(tilt.slope.a); }).slope.a;
  const double reach = kGaussianReach / std::hypot(slope, bump.precision.a);
  if (slope > 0) {
    low_ = bump.mean.a - reach;
  } else {
    high_ = bump.mean.a + reach;
  }
}

FieldDensity::Weights FieldDensity::At(const Jet& u) const {
  Weights weights;
  if (tilts_.empty()) {
    for (const Bump& bump : bumps_) {
      const Jet density = bump.height * NormalDensity((u - bump.mean) * bump.precision);
      weights.density += density;
      weights.signal += bump.signal * density;
      weights.intercept += bump.intercept * density;
    }
    return weights;
  }
  const Bump& bump = bumps_.front();
  const Jet offset = u - bump.mean;
  Jet factor(untilted_);
  for (const Tilt& tilt : tilts_) {
    const Jet x = tilt.slope * offset;
    if (x.a > kGaussianReach) {
      factor += tilt.share;
      continue;
    }
    const double density = NormalDensity(x.a);
    factor += Lift(tilt.share * NormalCdf(x.a), tilt.share * density, x);
    weights.signal += tilt.signal * Lift(density, -x.a * density, x);
  }
  const Jet envelope = bump.height * NormalDensity(offset * bump.precision);
  const Jet density = envelope * factor;
  return {density, envelope * weights.signal, bump.intercept * density};
}

double FieldDensity::DensityAt(double u) const { return At(Jet(u)).density.a; }

double ErrorRate(const LabelModel& labels, const Overlaps& overlaps) {
  const double m = overlaps.m.a;
  const double q = overlaps.q.a;
  double rate = 0;
  if (labels.teacher.law.is_mixture()) {
    const double balance = labels.teacher.balance;
    rate = balance * NormalCdf(-(m + overlaps.intercept.a) / std::sqrt(q)) +
           (1 - balance) * NormalCdf(-(m - overlaps.intercept.a) / std::sqrt(q));
  } else {
    for (const auto& [share, variance] : labels.noise) {  // The angle between omega and z + noise.
      rate += share *
              std::atan2(std::sqrt(labels.signal * overlaps.orthogonal.a + variance * q), m) /
              std::numbers::pi;
    }
  }
  return labels.teacher.flip + (1 - 2 * labels.teacher.flip) * rate;
}

double MeanSquaredError(const LabelModel& labels, const Overlaps& overlaps) {
  const double m = overlaps.m.a;
  const double q = overlaps.q.a;
  const double b = overlaps.intercept.a;
  const double kept = 1 - 2 * labels.teacher.flip;
  if (labels.teacher.law.is_linear()) return overlaps.excess.a + VarianceOf(labels.noise) + b * b;
  if (labels.teacher.law.is_absolute()) {
    const double label_variance = labels.signal + VarianceOf(labels.noise);
    return label_variance + q + b * (b - 2 * std::sqrt(2 / std::numbers::pi * label_variance));
  }
  if (labels.teacher.law.is_mixture()) {
    const double mean_label = 2 * labels.teacher.balance - 1;
    return 1 + q + m * m + b * b + 2 * m * b * mean_label - 2 * kept * (m + b * mean_label);
  }
  double slope = 0;  // E y z / rho
  for (const auto& [share, variance] : labels.noise)
    slope += share * std::sqrt(2 / std::numbers::pi / (labels.signal + variance));
  return 1 + q - 2 * kept * slope * m;
}

}  // namespace replicurve
