// y = sign(z + noise). Given omega, z is Gaussian with mean m omega / q and variance rho - m^2 / q,
// so the margin y omega is skew-normal for each component of the noise. By symmetry b = 0.

#include "theory/labels/label_model.h"

namespace replicurve {
namespace {

class ClassesModel final : public LabelModel {
 public:
  using LabelModel::LabelModel;

  [[nodiscard]] FieldDensity Density(const Overlaps& overlaps,
                                     double /*only_label*/) const override {
    FieldDensity density;
    density.AddGaussian(2, Jet(0), overlaps.q, 0, 0);
    const Jet unexplained = signal * overlaps.orthogonal / overlaps.q;
    std::vector<FieldDensity::Skew> skews;
    for (const auto& [share, variance] : noise) {
      const Jet precision = 1.0 / sqrt(unexplained + variance);
      const double kept = share * (1 - 2 * teacher.flip);
      skews.push_back({kept, overlaps.m / overlaps.q * precision, kept * precision});
    }
    density.SetSkews(teacher.flip, std::move(skews));
    return density;
  }

  [[nodiscard]] double MeanSquaredError(const Overlaps& overlaps) const override {
    double slope = 0;  // E y z / rho
    for (const auto& [share, variance] : noise)
      slope += share * std::sqrt(2 / std::numbers::pi / (signal + variance));
    return 1 + overlaps.q.a - 2 * (1 - 2 * teacher.flip) * slope * overlaps.m.a;
  }

  // The angle between omega and z + noise, over pi.
  [[nodiscard]] double ErrorRate(const Overlaps& overlaps) const override {
    double rate = 0;
    for (const auto& [share, variance] : noise) {
      const double across = std::sqrt(signal * overlaps.orthogonal.a + variance * overlaps.q.a);
      rate += share * std::atan2(across, overlaps.m.a) / std::numbers::pi;
    }
    return Flipped(rate);
  }

  // The difference of two outputs, and the two noisy z, are three Gaussians. The area under the ROC
  // curve is the share of one of their orthants.
  [[nodiscard]] ClassRates Rates(const Overlaps& overlaps) const override {
    double lead = 0;
    for (const auto& [share, variance] : noise) {
      lead += share * 2 / std::numbers::pi *
              std::asin(overlaps.m.a / std::sqrt(2 * overlaps.q.a * (signal + variance)));
    }
    const double accuracy = 1 - ErrorRate(overlaps);
    return {accuracy, accuracy, 0.5 + (1 - 2 * teacher.flip) * lead};
  }

  [[nodiscard]] LabelInformation Information(double q, double mmse) const override {
    const double flip = teacher.flip;
    const double spread = std::sqrt(q);
    std::vector<Feature> features = {Feature::Gaussian(0, spread)};
    std::vector<double> deviations;
    for (const NoiseComponent& component : noise) {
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
                    const double share = (1 - 2 * flip) * noise[i].share;
                    wrong += share * NormalCdf(-omega / deviations[i]);
                    slope += share * NormalDensity(omega / deviations[i]) / deviations[i];
                  }
                  const double mass = 2 * weight * NormalDensity(omega / spread) / spread;
                  information.fisher += mass * slope * slope / (wrong * (1 - wrong));
                  information.entropy += mass * (BinaryEntropy(wrong) - BinaryEntropy(flip));
                });
    return information;
  }
};

}  // namespace

LabelModelPointer ModelOfClasses(LabelParameters parameters) {
  return std::make_unique<ClassesModel>(std::move(parameters));
}

}  // namespace replicurve
