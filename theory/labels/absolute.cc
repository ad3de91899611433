// y = |z + noise|. A convex student has m = 0, and its residual, a Gaussian minus a half-normal, is
// skew-normal.

#include "theory/labels/label_model.h"

namespace replicurve {
namespace {

class AbsoluteModel final : public LabelModel {
 public:
  using LabelModel::LabelModel;

  [[nodiscard]] FieldDensity Density(const Overlaps& overlaps,
                                     double /*only_label*/) const override {
    FieldDensity density;
    const double label_variance = signal + VarianceOf(noise);
    // Rounding must resolve the edge at the intercept. So slight a blur changes no average.
    const Jet q = overlaps.q + 1e-20 * label_variance;
    const Jet total = q + label_variance;
    density.AddGaussian(2, overlaps.intercept, total, 0, 1);
    density.SetSkews(0, {{1, -sqrt(label_variance / (total * q)), Jet(0)}});
    return density;
  }

  [[nodiscard]] double MeanSquaredError(const Overlaps& overlaps) const override {
    const double b = overlaps.intercept.a;
    const double label_variance = signal + VarianceOf(noise);
    return label_variance + overlaps.q.a +
           b * (b - 2 * std::sqrt(2 / std::numbers::pi * label_variance));
  }

  // Let V be the variance of z around omega. The odds of the lost sign are exp(2s), with
  // s = z omega / V. With r^2 = q / (q + V), s has the density sqrt(V / q) exp(s) K0(|s| / r) / pi,
  // and given s the mean of z^2 / V is (|s| / r) K1 / K0. The integrals are over x = |s| / r.
  [[nodiscard]] LabelInformation Information(double q, double mmse) const override {
    const double variance = mmse + VarianceOf(noise);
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

  [[nodiscard]] double LeastSquaredError(double q, double mmse) const override {
    const double variance = mmse + VarianceOf(noise);
    if (variance == 0) return 0;
    // E z^2 - E |z| |z'| for two draws around the same omega, at this angle to each other.
    const double angle = 2 * std::asin(std::sqrt(variance / (q + variance) / 2));
    return variance -
           2 / std::numbers::pi * (q + variance) * (std::sin(angle) - angle * std::cos(angle));
  }
};

}  // namespace

LabelModelPointer ModelOfAbsolute(LabelParameters parameters) {
  return std::make_unique<AbsoluteModel>(std::move(parameters));
}

}  // namespace replicurve
