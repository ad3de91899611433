// Laplace's and Student's laws are Gaussians with a random variance V (Andrews and Mallows). The
// trapezoid rule in ln V turns each into a finite mixture, exact to about 1e-13.

#include "model/labels/noise.h"

#include <algorithm>
#include <cmath>

namespace replicurve {
namespace {

constexpr double kLogVarianceStep = 0.3;

// V is exponential with the mean 1. The last component stands for all the narrower ones.
std::vector<NoiseComponent> LaplaceNoise() {
  std::vector<NoiseComponent> mixture;
  for (int i = 12; i >= -50; --i) {
    const double variance = std::exp(kLogVarianceStep * i);
    mixture.push_back({kLogVarianceStep * variance * std::exp(-variance), variance});
  }
  const double ratio = std::exp(-kLogVarianceStep);
  const auto [share, variance] = mixture.back();
  mixture.push_back({share * ratio / (1 - ratio), variance * ratio / (1 + ratio)});
  return mixture;
}

// dof / V is chi-squared. Far out, the shares fall by a fixed ratio. The last component stands for
// all those, with their variance or, if that is infinite, their mean deviation.
std::vector<NoiseComponent> StudentNoise(double dof) {
  const double step = std::min(kLogVarianceStep, 0.6 * std::sqrt(2 / (dof + 4)));
  const auto share_at = [&](int i) {
    return std::exp(-dof / 2 * (step * i + std::expm1(-step * i)));
  };
  const double scale = dof > 2 ? (dof - 2) / dof : 1;
  int i = 0;
  while (share_at(i - 1) > 1e-17) --i;
  std::vector<NoiseComponent> mixture;
  for (; i <= 0 || share_at(i) > 1e-15; ++i)
    mixture.push_back({share_at(i), scale * std::exp(step * i)});
  const double order = dof > 2 ? 2 : dof > 1 ? 1 : dof / 2;
  const double tail = -1 / std::expm1(-dof * step / 2);
  const double moment = -1 / std::expm1((order - dof) * step / 2);
  mixture.push_back(
      {share_at(i) * tail, scale * std::exp(step * i) * std::pow(moment / tail, 2 / order)});
  double total = 0;
  for (const NoiseComponent& component : mixture) total += component.share;
  for (NoiseComponent& component : mixture) component.share /= total;
  return mixture;
}

}  // namespace

std::vector<NoiseComponent> OutputNoise(const Teacher& teacher, double noise) {
  if (teacher.noise_law != NoiseLaw::kGaussian && noise > 0) {
    std::vector<NoiseComponent> components =
        teacher.noise_law == NoiseLaw::kLaplace ? LaplaceNoise() : StudentNoise(teacher.noise_dof);
    for (NoiseComponent& component : components) component.variance *= noise;
    return components;
  }
  std::vector<NoiseComponent> components = {{1 - teacher.outliers, noise},
                                            {teacher.outliers, teacher.outlier_noise}};
  std::erase_if(components, [](const NoiseComponent& component) { return component.share == 0; });
  return components;
}

std::vector<NoiseComponent> LabelNoise(const Teacher& teacher, double noise) {
  std::vector<NoiseComponent> outer = OutputNoise(teacher, noise);
  if (teacher.law.noise().empty()) return outer;
  std::vector<NoiseComponent> sums;
  for (const NoiseComponent& own : teacher.law.noise()) {
    for (const auto& [share, variance] : outer)
      sums.push_back({own.share * share, own.variance + variance});
  }
  return sums;
}

double VarianceOf(const std::vector<NoiseComponent>& noise) {
  double total = 0;
  for (const auto& [share, variance] : noise) total += share * variance;
  return total;
}

}  // namespace replicurve
