// Points whose density a LabelModel gives. Only a mixture's are ever split by their label.

#include <cmath>

#include "theory/replica/populations/populations.h"

namespace replicurve {
namespace {

// A hundred Gaussians of all widths are quicker one by one, each on its own few panels.
Response ByComponent(const Problem& problem, const Overlaps& overlaps,
                     const Populations::Visitor& visit) {
  Response sums;
  for (const auto& [share, variance] : OutputNoise(problem.teacher, problem.noise)) {
    Population population{problem.loss};
    population.density.AddGaussian(share, overlaps.intercept, overlaps.excess + variance, 0, 1);
    population.density.Coarsen(variance > 0 ? std::sqrt(share * (1 + variance / problem.noise))
                                            : 1);
    visit(population, sums);
  }
  return sums;
}

class ClosedFormPopulations final : public Populations {
 public:
  ClosedFormPopulations(const Teacher& teacher, double signal, Selection selection)
      : signal_(signal),
        positive_(std::lerp(teacher.flip, 1 - teacher.flip, teacher.balance)),
        selection_(std::move(selection)) {}

  [[nodiscard]] Response Average(const Problem& problem, const Overlaps& overlaps, Averaging how,
                                 const Visitor& visit) const override {
    if (problem.teacher.law.is_linear() && problem.teacher.noise_law != NoiseLaw::kGaussian)
      return ByComponent(problem, overlaps, visit);
    const auto labels = ClosedFormOf(problem.teacher, signal_, problem.noise);
    Response sums;
    if (how.anchor == 0 && selection_.none() && !problem.loss.by_label()) {
      visit(
          {problem.loss, labels->Density(overlaps, 0), 0, problem.teacher.classifies() ? 1.0 : 0.0},
          sums);
      return sums;
    }
    for (const double label : {1, -1}) {
      const double keep = selection_.Keep(label, 0);
      if (keep == 0) continue;
      Response part;
      visit(OfClass(problem.loss, label, labels->Density(overlaps, label),
                    selection_.Weight(label, 0), how.anchor),
            part);
      sums.Add(keep, part);
    }
    return sums;
  }

  [[nodiscard]] double kept() const override {
    return std::lerp(selection_.Keep(-1, 0), selection_.Keep(1, 0), positive_);
  }

  [[nodiscard]] double WeightOfClass(double label) const override {
    return (label > 0 ? positive_ : 1 - positive_) * selection_.Keep(label, 0) *
           selection_.Weight(label, 0);
  }

 private:
  double signal_;
  double positive_;  // The share of the label +1.
  Selection selection_;
};

}  // namespace

SharedPopulations PopulationsInClosedForm(const Teacher& teacher, double signal,
                                          const Selection& selection) {
  return std::make_shared<ClosedFormPopulations>(teacher, signal, selection);
}

}  // namespace replicurve
