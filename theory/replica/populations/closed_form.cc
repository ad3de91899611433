// Points whose density a LabelModel gives. Only a mixture's are ever split by their label.

#include <cmath>

#include "theory/replica/populations/populations.h"

namespace replicurve {
namespace {

// Of a mixture's points, after any flips.
double ShareOf(const Teacher& teacher, double label) {
  return std::lerp(teacher.flip, 1 - teacher.flip,
                   label > 0 ? teacher.balance : 1 - teacher.balance);
}

class ClosedFormPopulations final : public Populations {
 public:
  ClosedFormPopulations(const Teacher& teacher, double signal, Selection selection)
      : signal_(signal), selection_(std::move(selection)) {
    if (selection_.none()) return;
    kept_ =
        ShareOf(teacher, 1) * selection_.Keep(1, 0) + ShareOf(teacher, -1) * selection_.Keep(-1, 0);
  }

  [[nodiscard]] Response Average(const Problem& problem, const Overlaps& overlaps, double anchor,
                                 const Visitor& visit) const override {
    const auto labels = ClosedFormOf(problem.teacher, signal_, problem.noise);
    Response sums;
    if (anchor == 0 && selection_.none() && !problem.loss.by_label()) {
      visit(
          {problem.loss, labels->Density(overlaps, 0), 0, problem.teacher.classifies() ? 1.0 : 0.0},
          sums);
      return sums;
    }
    for (const double label : {1, -1}) {
      const double origin = label * anchor;
      const Loss loss = problem.loss.AtLabel(label);
      const double keep = selection_.Keep(label, 0);
      if (keep == 0) continue;
      Response part;
      visit({anchor == 0 ? loss : loss.Shifted(-origin), labels->Density(overlaps, label), -origin,
             1 - origin, selection_.Weight(label, 0)},
            part);
      sums.Add(keep, part);
    }
    return sums;
  }

  [[nodiscard]] double kept() const override { return kept_; }

 private:
  double signal_;
  Selection selection_;
  double kept_ = 1;
};

}  // namespace

double InterceptAnchor(const Problem& problem) {
  const Teacher& teacher = problem.teacher;
  if (!problem.intercept || !teacher.law.is_mixture() || problem.temperature() > 0) return 0;
  const auto pull = [&](double label) {
    return ShareOf(teacher, label) * problem.selection.Keep(label, 0) *
           problem.selection.Weight(label, 0);
  };
  if (std::abs(pull(1) - pull(-1)) < 1e-14 * pull(1)) return 0;
  const double majority = pull(1) > pull(-1) ? 1 : -1;
  const Loss loss = problem.loss.AtLabel(majority);
  const bool sticks =
      loss.kinked() && !loss.pieces().empty() && std::isinf(loss.pieces().front().start);
  return sticks && std::isfinite(loss.minimisers().low) ? majority * loss.minimisers().low : 0;
}

SharedPopulations PopulationsInClosedForm(const Teacher& teacher, double signal,
                                          const Selection& selection) {
  return std::make_shared<ClosedFormPopulations>(teacher, signal, selection);
}

}  // namespace replicurve
