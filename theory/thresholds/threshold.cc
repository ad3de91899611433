#include "replicurve/threshold.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/numbers.h"
#include "base/refuse.h"
#include "replicurve/coverage.h"
#include "theory/bayes/curve.h"
#include "theory/numerics/scan.h"
#include "theory/thresholds/separability.h"

namespace replicurve {
namespace {

Threshold ThresholdAt(double sample_ratio) {
  return {std::isnan(sample_ratio) ? Status::kNotConverged : Status::kOk, sample_ratio};
}

void CheckMargin(double margin) {
  if (!(margin >= 0 && margin <= 10)) {
    Refuse("the margin must be from 0 to 10, not {}; below 0 replica symmetry breaks", margin);
  }
}

// One dimension stands for any number, so that sizes are ratios.
Spectrum Checked(const IsotropicLabels& labels, const Student& student) {
  Spectrum spectrum = Spectrum::Isotropic(1).WithSignal(labels.signal);
  Check(spectrum, {.samples = 1,
                   .noise = labels.noise,
                   .teacher = labels.teacher,
                   .student = student,
                   .selection = labels.selection});
  return spectrum;
}

Threshold SeparabilityOf(const IsotropicLabels& labels, bool intercept, double unlearnable) {
  if (!labels.teacher.classifies())
    Refuse("separability needs a teacher of classes: sign, logit or a mixture");
  static_cast<void>(Checked(labels, Minimiser{}));
  const Problem problem{.noise = labels.noise,
                        .teacher = labels.teacher,
                        .loss = Loss::Hinge(),
                        .intercept = intercept,
                        .selection = labels.selection};
  const Disorder disorder(problem, labels.signal);
  return ThresholdAt(
      FindSeparabilityLimit(problem, *disorder.training, labels.signal, unlearnable).sample_ratio);
}

BayesCurve CurveOf(const IsotropicLabels& labels) {
  return {Checked(labels, Bayes{}), labels.teacher, labels.noise};
}

// The replica-symmetric equations of Krauth and Mezard 1989, which are explicit in q^:
//
//   q = E tanh^2(sqrt(q^) Z),      q^ (1 - q) = ratio E H((margin - sqrt(q) Z) / sqrt(1 - q))^2,
//
// where H is the normal density over its upper tail.
struct BinaryPerceptron {
  BinaryPerceptron(double margin, double q_hat) {
    const double field = std::sqrt(q_hat);
    double slack = 0;  // 1 - q
    entropy = 0;
    const std::array weight_features = {Feature::Gaussian(0, 1), Feature::Pole(0, 1 / field)};
    ForEachNode(weight_features, 0, kGaussianReach, [&](double z, double width) {
      const double weight = 2 * width * NormalDensity(z);
      slack += weight / Square(std::cosh(field * z));
      entropy += weight * (field * z + std::log1p(std::exp(-2 * field * z)));
    });
    const double overlap = std::sqrt(1 - slack);
    const double spread = std::sqrt(slack);
    double force = 0;
    double log_share = 0;
    const std::array pattern_features = {Feature::Gaussian(0, 1),
                                         Feature::Pole(margin / overlap, 2 * spread / overlap)};
    ForEachNode(pattern_features, -kGaussianReach, kGaussianReach, [&](double z, double width) {
      const double shortfall = (margin - overlap * z) / spread;
      force += width * NormalDensity(z) * Square(NormalHazard(shortfall));
      log_share += width * NormalDensity(z) * LogNormalTail(shortfall);
    });
    sample_ratio = q_hat * slack / force;
    entropy += sample_ratio * log_share - q_hat * slack / 2;
  }

  double sample_ratio;
  double entropy;  // Of the solutions, per weight.
};

}  // namespace

// Gardner: 1 / capacity = E max(0, margin + Z)^2, for a standard normal Z.
Threshold SphericalCapacity(double margin) {
  CheckMargin(margin);
  return ThresholdAt(1 / PositivePartSquared(margin));
}

// Solutions exist while their entropy is positive.
Threshold BinaryCapacity(double margin) {
  CheckMargin(margin);
  const auto entropy = [margin](double log_q_hat) {
    return BinaryPerceptron(margin, std::exp(log_q_hat)).entropy;
  };
  const double root = FirstRoot(entropy, -4, 14, 0.5);
  return ThresholdAt(std::isnan(root) ? kNan
                                      : BinaryPerceptron(margin, std::exp(root)).sample_ratio);
}

Threshold Separability(const IsotropicLabels& labels, bool intercept) {
  return SeparabilityOf(labels, intercept, 0);
}

// The part of the teacher that the features cannot express acts as noise.
Threshold Separability(const IsotropicLabels& labels, const RandomFeatures& features,
                       bool intercept) {
  constexpr double kDimensions = 1e6;  // Only ratios matter, but a width is at least 1.
  const double ratio = features.width;
  if (!(ratio >= 1e-6 && (ratio <= 1e9 || std::isinf(ratio))))
    Refuse("the width ratio must be from 1e-6 to 1e9, or infinite; not {}", ratio);
  if (labels.teacher.law.is_mixture())
    Refuse("no theory here covers the separability of a mixture in random features");
  static_cast<void>(Checked(labels, Minimiser{}));
  const Spectrum spectrum =
      FeatureSpectrum(Spectrum::Isotropic(kDimensions).WithSignal(labels.signal),
                      {ratio * kDimensions, features.activation, features.depth});
  const double hidden = std::min(spectrum.unlearnable(), labels.signal);
  Threshold threshold = SeparabilityOf(labels, intercept, hidden);
  threshold.sample_ratio *= spectrum.rank() / kDimensions;
  return threshold;
}

Threshold InformationThreshold(const IsotropicLabels& labels) {
  const BayesCurve curve = CurveOf(labels);
  const auto [low, high] = curve.Coexistence();
  if (std::isnan(low)) return {Status::kNoTransition, kNan};
  const auto advantage = [&](double n) {
    const std::vector<BayesCurve::Point> branches = curve.Branches(n);
    return branches.front().FreeEnergy(n) - branches.back().FreeEnergy(n);
  };
  constexpr double kInside = 1e-9;
  const double first = low + kInside * high;
  // Exact real labels have an infinite density, so exact recovery wins as soon as it exists.
  if (first >= high * (1 - kInside) || advantage(first) > 0) return ThresholdAt(low);
  return ThresholdAt(FindRoot(advantage, first, high * (1 - kInside), 1e-13 * high));
}

Threshold AlgorithmicThreshold(const IsotropicLabels& labels) {
  const double high = CurveOf(labels).Coexistence().high;
  return {std::isnan(high) ? Status::kNoTransition : Status::kOk, high};
}

Threshold WeakRecovery(const IsotropicLabels& labels) {
  const double onset = CurveOf(labels).onset();
  return ThresholdAt(onset < 1e-20 ? 0 : onset > 1e20 ? kInfinity : onset);
}

// Donoho and Tanner: the least over t of the risk of soft thresholding at t deviations.
Threshold L1Recovery(double density) {
  if (!(density > 0 && density <= 1))
    Refuse("the density must be above 0 and at most 1, not {}", density);
  const auto slope = [density](double t) {
    return density * t - 2 * (1 - density) * (NormalDensity(t) - t * NormalCdf(-t));
  };
  const double t = FindRoot(slope, 0, 30, kLogTolerance);
  return ThresholdAt(density * (1 + t * t) + 2 * (1 - density) * PositivePartSquared(-t));
}

}  // namespace replicurve
