#include "model/kernels/activation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/normal.h"
#include "base/numbers.h"
#include "model/kernels/typed_activation.h"

namespace replicurve {
namespace {

// E sech^2 u, by the trapezoid rule on the scale of whichever factor is narrower.
double MeanSechSquared(double variance) {
  const double deviation = std::sqrt(variance);
  const double step = std::min(0.2, deviation / 2);
  double sum = 0;
  for (int i = -100; i <= 100; ++i)
    sum += NormalDensity(i * step / deviation) / Square(std::cosh(i * step));
  return sum * step / deviation;
}

}  // namespace

double Apply(Activation activation, double u) {
  switch (activation) {
    case Activation::kRelu:
      return std::max(u, 0.0);
    case Activation::kErf:
      return std::erf(u);
    case Activation::kScaledErf:
      return std::erf(u / std::numbers::sqrt2);
    case Activation::kTanh:
      return std::tanh(u);
    case Activation::kSign:
      return u > 0 ? 1 : -1;
    case Activation::kFourier:
      return std::numbers::sqrt2 * std::sin(u + std::numbers::pi / 4);
    default:
      return u;
  }
}

double Apply(const ActivationFunction& activation, double u) {
  const TypedActivation* typed = activation.typed();
  return typed != nullptr ? typed->expression()(u) : Apply(activation.built_in(), u);
}

bool Jumps(const ActivationFunction& activation) {
  const TypedActivation* typed = activation.typed();
  return typed != nullptr ? typed->jumps() : activation == Activation::kSign;
}

ActivationMoments MomentsOf(const ActivationFunction& activation, double input_variance) {
  if (const TypedActivation* typed = activation.typed())
    return IntegrateMoments(*typed, std::sqrt(input_variance));
  const double a = input_variance;
  const auto moments = [a](double mean, double slope, double variance) {
    return ActivationMoments{mean, slope, variance, std::max(variance - slope * slope * a, 0.0)};
  };
  switch (activation.built_in()) {
    case Activation::kRelu:
      return moments(std::sqrt(a / (2 * std::numbers::pi)), 0.5,
                     a / 2 * (1 - 1 / std::numbers::pi));
    case Activation::kErf:
    case Activation::kScaledErf: {
      const double total = ErfVariance(activation.built_in()) + a;
      return moments(0, 2 / std::sqrt(2 * std::numbers::pi * total),
                     2 / std::numbers::pi * std::asin(a / total));
    }
    case Activation::kTanh:
      return moments(0, MeanSechSquared(a), 1 - MeanSechSquared(a));
    case Activation::kSign:
      return moments(0, std::sqrt(2 / (std::numbers::pi * a)), 1);
    case Activation::kFourier:
      return moments(std::exp(-a / 2), std::exp(-a / 2), -std::expm1(-a));
    default:
      return {0, 1, a, 0};
  }
}

// The squares of the Hermite coefficients, which fall like exp(-pi sqrt(degree)).
std::span<const double> TanhSeries() {
  static const auto series = [] {
    constexpr double kStep = 0.1;
    std::array<double, 200> terms{};
    std::array<double, 2 * terms.size() + 1> roots{};
    for (std::size_t n = 0; n < roots.size(); ++n) roots[n] = std::sqrt(n);
    for (int i = 1; i <= 140; ++i) {
      const double u = kStep * i;
      double previous = 0;
      double current = 2 * kStep * NormalDensity(u) * std::tanh(u);
      for (std::size_t n = 1; n < 2 * terms.size(); ++n) {
        const double next = (u * current - roots[n - 1] * previous) / roots[n];
        previous = current;
        current = next;
        if (n % 2 == 1) terms[n / 2] += current;
      }
    }
    const double variance = MomentsOf(Activation::kTanh, 1).variance;
    for (double& term : terms) term *= term / variance;
    return terms;
  }();
  return series;
}

}  // namespace replicurve
