#include "model/labels/noise.h"

#include <cmath>
#include <numbers>

#include "base/numbers.h"

namespace replicurve {
namespace {

// The density of ln K for Kolmogorov's distribution, from whichever series converges faster.
double KolmogorovDensity(double k) {
  using std::numbers::pi;
  double sum = 0;
  for (int j = 1; j <= 6; ++j) {
    const double x = Square((2 * j - 1) * pi / k) / 8;
    sum += k < 1 ? std::sqrt(2 * pi) / k * (2 * x - 1) * std::exp(-x)
                 : (j % 2 == 1 ? 8 : -8) * Square(j * k) * std::exp(-2 * Square(j * k));
  }
  return sum;
}

// A logistic variable is 2 K times a standard normal one (Andrews and Mallows). The density of
// ln K falls doubly exponentially, so the trapezoid rule gives the distribution to 1e-14.
const std::vector<NoiseComponent>& LogisticNoise() {
  static const auto components = [] {
    constexpr double kStep = 0.125;
    std::vector<NoiseComponent> mixture;
    for (int i = -14; i <= 14; ++i) {
      const double k = std::exp(kStep * i);
      mixture.push_back({kStep * KolmogorovDensity(k), Square(2 * k)});
    }
    return mixture;
  }();
  return components;
}

}  // namespace

std::vector<NoiseComponent> LabelNoise(const Teacher& teacher, double noise) {
  if (teacher.link == Link::kLogit) {
    std::vector<NoiseComponent> components = LogisticNoise();
    for (NoiseComponent& component : components) component.variance += noise;
    return components;
  }
  std::vector<NoiseComponent> components = {{1 - teacher.outliers, noise},
                                            {teacher.outliers, teacher.outlier_noise}};
  std::erase_if(components, [](const NoiseComponent& component) { return component.share == 0; });
  return components;
}

double VarianceOf(const std::vector<NoiseComponent>& noise) {
  double total = 0;
  for (const auto& [share, variance] : noise) total += share * variance;
  return total;
}

}  // namespace replicurve
