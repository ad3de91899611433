// y = z + noise. The residual is Gaussian for each component of the noise.

#include "theory/labels/label_model.h"

namespace replicurve {
namespace {

class LinearModel final : public LabelModel {
 public:
  using LabelModel::LabelModel;

  [[nodiscard]] FieldDensity Density(const Overlaps& overlaps,
                                     double /*only_label*/) const override {
    FieldDensity density;
    for (const auto& [share, variance] : noise)
      density.AddGaussian(share, overlaps.intercept, overlaps.excess + variance, 0, 1);
    return density;
  }

  [[nodiscard]] double MeanSquaredError(const Overlaps& overlaps) const override {
    return overlaps.excess.a + VarianceOf(noise) + Square(overlaps.intercept.a);
  }

  // Z is the density of the residual.
  [[nodiscard]] LabelInformation Information(double /*q*/, double mmse) const override {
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

  [[nodiscard]] double LeastSquaredError(double /*q*/, double mmse) const override {
    return mmse + VarianceOf(noise);
  }
};

}  // namespace

LabelModelPointer ModelOfLinear(LabelParameters parameters) {
  return std::make_unique<LinearModel>(std::move(parameters));
}

}  // namespace replicurve
