// Classes whose weights take a few values. The points of one class and one weight are a population,
// and the share of all points at each z that belong to it is its profile.

#include <set>

#include "model/formulas/kinks.h"
#include "theory/labels/profile_density.h"
#include "theory/replica/populations/populations.h"

namespace replicurve {
namespace {

class ClassPopulations final : public Populations {
 public:
  ClassPopulations(LabelParameters labels, const Selection& selection)
      : labels_(std::move(labels)) {
    const auto& [teacher, signal, noise] = labels_;
    for (const double label : {1, -1}) {
      const std::vector<double> kinks = KinksOf(teacher.law, selection, label);
      std::set<double> weights;
      ForEachInterval(kinks, [&](double low, double high) {
        weights.insert(selection.Weight(label, Inside(low, high)));
      });
      weights.erase(0);
      for (const double weight : weights) {
        const auto share = [&](double z) {
          return selection.Weight(label, z) == weight
                     ? ClassProbability(labels_.teacher, label, z) * selection.Keep(label, z)
                     : 0;
        };
        Profile profile = ProfileOver(share, kinks, signal, noise);
        const double mass = SmoothedOver(profile, 0, signal > 0 ? signal : 1e-12, noise)[0];
        kept_ += mass;
        strata_.push_back({label, weight, mass, std::move(profile)});
      }
    }
  }

  [[nodiscard]] Response Average(const Problem& problem, const Overlaps& overlaps, Averaging how,
                                 const Visitor& visit) const override {
    Response sums;
    for (const auto& [label, weight, mass, profile] : strata_) {
      visit(OfClass(problem.loss, label,
                    MarginDensity(profile, label, labels_.signal, labels_.noise, overlaps), weight,
                    how.anchor),
            sums);
    }
    return sums;
  }

  [[nodiscard]] double kept() const override { return kept_; }

  [[nodiscard]] double WeightOfClass(double label) const override {
    double total = 0;
    for (const Stratum& stratum : strata_)
      total += stratum.label == label ? stratum.mass * stratum.weight : 0;
    return total;
  }

 private:
  struct Stratum {
    double label;
    double weight;
    double mass;
    Profile profile;
  };

  LabelParameters labels_;
  std::vector<Stratum> strata_;
  double kept_ = 0;
};

}  // namespace

SharedPopulations PopulationsByClass(const LabelParameters& labels, const Selection& selection) {
  return std::make_shared<ClassPopulations>(labels, selection);
}

}  // namespace replicurve
