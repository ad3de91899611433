#include "theory/bayes/channel.h"

#include <array>
#include <cmath>
#include <numbers>

#include "base/numbers.h"

namespace replicurve {
namespace {

constexpr double kFieldReach = 9;

double GaussianEntropy(double variance) {
  return std::log(2 * std::numbers::pi * std::numbers::e * variance) / 2;
}

double BinaryEntropy(double p) { return p > 0 ? -p * std::log(p) - (1 - p) * std::log1p(-p) : 0; }

// Z is the density of the residual, a mixture of centred Gaussians.
LabelInformation OfLinear(const std::vector<NoiseComponent>& noise, double mmse) {
  const double least = mmse + std::ranges::min(noise, {}, &NoiseComponent::variance).variance;
  if (noise.size() == 1 || least == 0) return {1 / least, GaussianEntropy(least)};
  std::vector<Feature> features;
  double widest = 0;
  for (const NoiseComponent& component : noise) {
    const double deviation = std::sqrt(mmse + component.variance);
    // Where one component takes over from the other, the score changes within a fraction of this.
    features.push_back(Feature::Uniform(0, deviation / 2, 2 * kFieldReach * deviation));
    widest = std::max(widest, deviation);
  }
  LabelInformation information;
  ForEachNode(features, 0, kFieldReach * widest, [&](double residual, double weight) {
    double density = 0;
    double slope = 0;
    for (const auto& [share, variance] : noise) {
      const double deviation = std::sqrt(mmse + variance);
      const double part = share * NormalDensity(residual / deviation) / deviation;
      density += part;
      slope += part * (residual / deviation) / deviation;
    }
    information.fisher += 2 * weight * slope * (slope / density);
    information.entropy -= 2 * weight * density * std::log(density);
  });
  return information;
}

LabelInformation OfClasses(const LabelModel& labels, double q, double mmse) {
  const double flip = labels.teacher.flip;
  const double spread = std::sqrt(q);
  std::vector<Feature> features = {Feature::Gaussian(0, spread)};
  std::vector<double> deviations;
  for (const NoiseComponent& component : labels.noise) {
    const double deviation = deviations.emplace_back(std::sqrt(mmse + component.variance));
    features.push_back(
        Feature::Uniform(0, (flip > 0 ? 1 : 3) * deviation, kFieldReach * deviation));
  }
  const double widest = std::ranges::max(deviations);
  LabelInformation information{widest > 0 ? 0 : kInfinity, BinaryEntropy(flip)};
  ForEachNode(features, 0, kFieldReach * std::min(spread, widest),
              [&](double omega, double weight) {
                double wrong = flip;
                double slope = 0;
                for (std::size_t i = 0; i < deviations.size(); ++i) {
                  const double share = (1 - 2 * flip) * labels.noise[i].share;
                  wrong += share * NormalCdf(-omega / deviations[i]);
                  slope += share * NormalDensity(omega / deviations[i]) / deviations[i];
                }
                const double mass = 2 * weight * NormalDensity(omega / spread) / spread;
                information.fisher += mass * slope * slope / (wrong * (1 - wrong));
                information.entropy += mass * (BinaryEntropy(wrong) - BinaryEntropy(flip));
              });
  return information;
}

// y = |z|, with z Gaussian around omega of variance V. The odds of the lost sign are exp(2s), with
// s = z omega / V. That has the density sqrt(V / q) exp(s) K0(|s| / r) / pi, with r^2 = q / (q +
// V), and given s the mean of z^2 / V is (|s| / r) K1 / K0. The integrals are over x = |s| / r.
LabelInformation OfAbs(double q, double variance) {
  if (variance == 0) return {kInfinity, -kInfinity};
  const double r = std::sqrt(q / (q + variance));
  const bool weak = r < 0.5;  // There the complement would cancel; elsewhere it converges faster.
  constexpr double kStep = 0.2;
  double sum = 0;
  double sign_entropy = 0;
  for (int i = -20; i <= 23; ++i) {  // The trapezoid rule, with x = exp(u - exp(-u)).
    const double u = kStep * i;
    const double x = std::exp(u - std::exp(-u));
    const double weight = kStep * x * (1 + std::exp(-u)) * 2 / std::numbers::pi *
                          std::sqrt(variance / (q + variance)) * std::exp(-x);
    const double s = r * x;
    const double k0 = ScaledBesselK0(x);
    const double k1 = ScaledBesselK1(x);
    const double cosh = std::cosh(s);
    const double tanh = std::tanh(s);
    sum += weight *
           (weak ? cosh * (x * k1 * (tanh * tanh + r * r) - 2 * s * tanh * k0) : x * k1 / cosh);
    sign_entropy += weight * cosh * k0 * BinaryEntropy(1 / (1 + std::exp(2 * s)));
  }
  return {(weak ? sum : 1 - sum) / variance, GaussianEntropy(variance) - sign_entropy};
}

}  // namespace

LabelInformation InformationIn(const LabelModel& labels, double q, double mmse) {
  if (labels.teacher.classifies()) return OfClasses(labels, q, mmse);
  if (labels.teacher.law.is_absolute()) return OfAbs(q, mmse + VarianceOf(labels.noise));
  return OfLinear(labels.noise, mmse);
}

double LeastSquaredError(const LabelModel& labels, double q, double mmse) {
  const double variance = mmse + VarianceOf(labels.noise);
  if (labels.teacher.law.is_linear() || variance == 0) return variance;
  // E z^2 - E |z| |z'| for two draws around the same omega, at this angle to each other.
  const double angle = 2 * std::asin(std::sqrt(variance / (q + variance) / 2));
  return variance -
         2 / std::numbers::pi * (q + variance) * (std::sin(angle) - angle * std::cos(angle));
}

}  // namespace replicurve
