// Two Gaussian classes (Mignacco et al. 2020). In the class y, the margin has mean m + y b and
// variance q.

#include "theory/labels/label_model.h"

namespace replicurve {
namespace {

class MixtureModel final : public LabelModel {
 public:
  using LabelModel::LabelModel;

  // A mixture has no label noise. The solver's trace of it blurs the margins instead.
  [[nodiscard]] FieldDensity Density(const Overlaps& overlaps, double only_label) const override {
    FieldDensity density;
    for (const double y : {1, -1}) {
      for (const double kept : {1, -1}) {  // The label is kept * y.
        const double share = (y > 0 ? teacher.balance : 1 - teacher.balance) *
                             (kept > 0 ? 1 - teacher.flip : teacher.flip);
        if (share == 0 || only_label == -kept * y) continue;
        density.AddGaussian(share, kept * (overlaps.m + y * overlaps.intercept),
                            overlaps.q + VarianceOf(noise), kept, kept * y);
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
};

}  // namespace

LabelModelPointer ModelOfMixture(LabelParameters parameters) {
  return std::make_unique<MixtureModel>(std::move(parameters));
}

}  // namespace replicurve
