#include <cmath>
#include <numbers>

#include "base/numbers.h"
#include "model/labels/list.h"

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
std::vector<NoiseComponent> LogisticNoise() {
  constexpr double kStep = 0.125;
  std::vector<NoiseComponent> mixture;
  for (int i = -14; i <= 14; ++i) {
    const double k = std::exp(kStep * i);
    mixture.push_back({kStep * KolmogorovDensity(k), Square(2 * k)});
  }
  return mixture;
}

}  // namespace

// The logit law is the sign law with logistic noise.
LabelLaw LogitLabels() {
  return LabelLaw::Classes(
      [](double z, double chance) { return chance * (1 + std::exp(-z)) < 1 ? 1.0 : -1.0; },
      LogisticNoise());
}

}  // namespace replicurve
