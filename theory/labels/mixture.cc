// Two Gaussian classes (Mignacco et al. 2020). In the class y, the margin has mean m + y b and
// variance q.

#include <array>

#include "theory/labels/label_model.h"

namespace replicurve {
namespace {

class MixtureModel final : public LabelModel {
 public:
  using LabelModel::LabelModel;

  [[nodiscard]] FieldDensity Density(const Overlaps& overlaps, double only_label) const override {
    FieldDensity density;
    for (const double y : {1, -1}) {
      for (const double kept : {1, -1}) {  // The label is kept * y.
        const double share = (y > 0 ? teacher.balance : 1 - teacher.balance) *
                             (kept > 0 ? 1 - teacher.flip : teacher.flip);
        if (share == 0 || only_label == -kept * y) continue;
        density.AddGaussian(share, kept * (overlaps.m + y * overlaps.intercept), overlaps.q, kept,
                            kept * y);
      }
    }
    return density;
  }

  [[nodiscard]] double MeanSquaredError(const Overlaps& overlaps) const override {
    const double m = overlaps.m.a;
    const double b = overlaps.intercept.a;
    const double mean_label = 2 * teacher.balance - 1;
    return 1 + overlaps.q.a + m * m + b * b + 2 * m * b * mean_label -
           2 * (1 - 2 * teacher.flip) * (m + b * mean_label);
  }

  [[nodiscard]] double ErrorRate(const Overlaps& overlaps) const override {
    const auto in_class = [&](double y) {
      return NormalCdf(-(overlaps.m.a + y * overlaps.intercept.a) / std::sqrt(overlaps.q.a));
    };
    return Flipped(teacher.balance * in_class(1) + (1 - teacher.balance) * in_class(-1));
  }

  [[nodiscard]] ClassRates Rates(const Overlaps& overlaps) const override {
    const double deviation = std::sqrt(overlaps.q.a);
    // The share of the points with this label that come from its own Gaussian.
    const auto purity = [&](double y) {
      const double own = y > 0 ? teacher.balance : 1 - teacher.balance;
      return own * (1 - teacher.flip) / std::lerp(teacher.flip, 1 - teacher.flip, own);
    };
    const auto recall = [&](double y) {
      const double b = y * overlaps.intercept.a;
      return std::lerp(NormalCdf((b - overlaps.m.a) / deviation),
                       NormalCdf((b + overlaps.m.a) / deviation), purity(y));
    };
    const double lead = NormalCdf(std::numbers::sqrt2 * overlaps.m.a / deviation) - 0.5;
    return {recall(1), recall(-1), 0.5 + (purity(1) + purity(-1) - 1) * lead};
  }

  // A Bayes-optimal student sees the class y of a training point in its label, and in its own
  // output s = q y + sqrt(q) Z (Lelarge and Miolane 2019). With L = sum over y of P(y, label) exp(y
  // s),
  //
  //   fisher = E (d ln L / ds)^2,      entropy = q / 2 - E ln L.
  //
  // The evidence is relative to that of inputs with no class mean.
  [[nodiscard]] LabelInformation Information(double q, double /*mmse*/) const override {
    const double spread = std::sqrt(q);
    LabelInformation information{0, -q / 2};
    for (const double y : {1, -1}) {
      const double balance = y > 0 ? teacher.balance : 1 - teacher.balance;
      for (const double chance : {1 - teacher.flip, teacher.flip}) {  // Of this label, given y.
        if (chance == 0) continue;
        const double share = balance * chance;
        const double field = q + std::log(share / ((1 - balance) * (1 - chance))) / 2;
        const double turn = spread > 0 ? std::clamp(-field / spread, -99.0, 99.0) : 99;
        const std::array features = {Feature::Gaussian(0, 1),
                                     Feature::Pole(turn, std::numbers::pi / 2 / (spread + 0.1))};
        information.entropy -= share * std::log(share);
        ForEachNode(features, -kGaussianReach, kGaussianReach, [&](double z, double weight) {
          const double margin = field + spread * z;  // Half the log-odds of the true class.
          const double mass = share * weight * NormalDensity(z);
          information.fisher += mass * Square(std::tanh(margin));
          information.entropy -= mass * std::log1p(std::exp(-2 * margin));
        });
      }
    }
    return information;
  }
};

}  // namespace

LabelModelPointer ModelOfMixture(LabelParameters parameters) {
  return std::make_unique<MixtureModel>(std::move(parameters));
}

}  // namespace replicurve
