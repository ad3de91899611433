// Two classes with any probability P(y | z). Each average is an integral over the student's output,
// of that probability smoothed over what the output leaves open of z (profile_density.cc).

#include <array>

#include "model/formulas/kinks.h"
#include "theory/labels/continued.h"
#include "theory/labels/profile_density.h"

namespace replicurve {
namespace {

class AnyClassesModel final : public LabelModel {
 public:
  explicit AnyClassesModel(LabelParameters parameters)
      : LabelModel(std::move(parameters)),
        positive_(ClassProfile(teacher, 1, signal, noise)),
        negative_(ClassProfile(teacher, -1, signal, noise)) {}

  [[nodiscard]] double MeanSquaredError(const Overlaps& overlaps) const override {
    const std::array<double, 4> positive = SmoothedOver(positive_, 0, signal + 1e-12, noise);
    const double b = overlaps.intercept.a;
    return 1 + overlaps.q.a + b * b - 2 * b * (2 * positive[0] - 1) -
           4 * overlaps.m.a * positive[1];
  }

  [[nodiscard]] double ErrorRate(const Overlaps& overlaps) const override {
    return InClass(1, overlaps).wrong + InClass(-1, overlaps).wrong;
  }

  // A positive point's mean rank among all is the positives' share / 2, plus the negatives' share
  // times the area under the ROC curve.
  [[nodiscard]] ClassRates Rates(const Overlaps& overlaps) const override {
    const ClassSums positive = InClass(1, overlaps);
    const ClassSums negative = InClass(-1, overlaps);
    const auto [rare, common] = std::minmax(
        positive, negative, [](const auto& a, const auto& b) { return a.share < b.share; });
    return {.sensitivity = 1 - positive.wrong / positive.share,
            .specificity = 1 - negative.wrong / negative.share,
            .auc = (rare.rank / rare.share - rare.share / 2) / common.share};
  }

  [[nodiscard]] std::pair<double, ClassRates> BayesRates(const Overlaps& overlaps) const override {
    const double size = std::sqrt(overlaps.q.a);
    const double mmse = std::max(signal * overlaps.orthogonal.a / overlaps.q.a, 1e-30 * signal);
    const auto lead = [&](double x) {
      return std::abs(x) > kFieldReach ? 1
                                       : 2 * SmoothedOver(positive_, size * x, mmse, noise)[0] - 1;
    };
    std::vector<Feature> features = {Feature::Gaussian(0, 1)};
    AddFeatures(positive_, mmse, noise, 0, 1 / size, features);
    std::vector<double> kinks(positive_.kinks().begin(), positive_.kinks().end());
    for (double& kink : kinks) kink /= size;
    std::vector<double> boundaries = SignChanges(lead, kinks);
    std::ranges::sort(boundaries);
    Eigen::Array22d shares = Eigen::Array22d::Zero();  // By class, and by decision.
    ForEachInterval(boundaries, [&](double low, double high) {
      ForEachNode(features, std::max(low, -kFieldReach), std::min(high, kFieldReach),
                  [&](double x, double width) {
                    const double here = lead(x);
                    shares.col(here > 0 ? 1 : 0) +=
                        width * NormalDensity(x) * Eigen::Array2d(1 - here, 1 + here) / 2;
                  });
    });
    return {shares(0, 1) + shares(1, 0),
            {shares(1, 1) / shares.row(1).sum(), shares(0, 0) / shares.row(0).sum()}};
  }

  [[nodiscard]] double accuracy() const override { return 1e-8; }

  [[nodiscard]] LabelInformation Information(double q, double mmse) const override {
    const double least_noise = std::ranges::min(noise, {}, &NoiseComponent::variance).variance;
    const auto fisher = [this](double at_q, double at_mmse) {
      return Resolved(at_q, at_mmse).fisher;
    };
    if (std::min(q, mmse + least_noise) >= kLeastResolved * signal) return Resolved(q, mmse);
    return {Continued(fisher, q, mmse, least_noise),
            Resolved(std::max(q, 1e-30 * signal), std::max(mmse, 1e-24 * signal)).entropy};
  }

 private:
  struct ClassSums {
    double share = 0;
    double wrong = 0;
    double rank = 0;  // Of a point's margin, among those that all points would have in its class.
  };

  [[nodiscard]] ClassSums InClass(double label, Overlaps overlaps) const {
    // The margin is measured from its mean, since it may scatter by less than that one's rounding.
    const double zero = -label * std::exchange(overlaps.intercept, Jet(0)).a;
    const FieldDensity density =
        MarginDensity(label > 0 ? positive_ : negative_, label, signal, noise, overlaps);
    ClassSums sums;
    const auto add = [&](double u, double width) {
      const double mass = width * density.DensityAt(u);
      sums.share += mass;
      sums.wrong += u < zero ? mass : 0;
      sums.rank += mass * NormalCdf(u / std::sqrt(overlaps.q.a));
    };
    const double split = std::clamp(zero, density.low(), density.high());
    ForEachNode(density.features(), density.low(), split, add);
    ForEachNode(density.features(), split, density.high(), add);
    return sums;
  }

  [[nodiscard]] LabelInformation Resolved(double q, double mmse) const {
    const double spread = std::sqrt(q);
    std::vector<Feature> features = {Feature::Gaussian(0, spread)};
    // The quotient by Z varies faster than Z does.
    AddFeatures(positive_, mmse, noise, 0, 1, features);
    for (const double kink : positive_.kinks()) {
      const double blur = std::sqrt(mmse + noise.front().variance);
      features.push_back(Feature::Uniform(kink, 1.5 * blur, kFieldReach * blur));
    }
    LabelInformation information;
    ForEachNode(features, -kFieldReach * spread, kFieldReach * spread,
                [&](double omega, double width) {
                  std::array<double, 4> rare = SmoothedOver(positive_, omega, mmse, noise);
                  if (rare[0] > 0.999) rare = SmoothedOver(negative_, omega, mmse, noise);
                  if (rare[0] < 1e-14) return;
                  const double mass = width * NormalDensity(omega / spread) / spread;
                  information.fisher += mass * Square(rare[1]) / (rare[0] * (1 - rare[0]));
                  information.entropy += mass * BinaryEntropy(rare[0]);
                });
    return information;
  }

  Profile positive_;
  Profile negative_;
};

}  // namespace

LabelModelPointer ModelOfAnyClasses(LabelParameters parameters) {
  return std::make_unique<AnyClassesModel>(std::move(parameters));
}

}  // namespace replicurve
