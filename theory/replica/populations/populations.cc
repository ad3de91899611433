#include "theory/replica/populations/populations.h"

#include "base/refuse.h"
#include "model/formulas/kinks.h"

namespace replicurve {

bool HasClosedForm(const Problem& problem) {
  const Teacher& teacher = problem.teacher;
  const LabelLaw& law = teacher.law;
  if (law.is_mixture()) return true;
  if (!problem.selection.none() || problem.loss.by_label()) return false;
  if (law.is_linear() || (law.thresholds() && law.noise().empty())) return true;
  return (law.thresholds() || !law.pieces().empty()) && teacher.noise_law == NoiseLaw::kGaussian;
}

Disorder::Disorder(const Problem& problem, double signal)
    : teacher_(problem.teacher),
      noise_(problem.noise),
      selection_(problem.selection),
      by_label_(problem.loss.by_label()) {
  if (HasClosedForm(problem)) {
    training = PopulationsInClosedForm(teacher_, signal, selection_);
    test = PopulationsInClosedForm(teacher_, signal, {});
    labels = ClosedFormOf(teacher_, signal, noise_);
  } else {
    const LabelParameters parameters{teacher_, signal, OutputNoise(teacher_, noise_)};
    const bool classes = teacher_.classifies();
    const bool steps = selection_.weight() == nullptr || selection_.weight()->Degree({0, 1}) == 0;
    test = (classes ? PopulationsByClass : PopulationsByOutput)(parameters, {});
    training = selection_.none() ? test
                                 : (classes && steps ? PopulationsByClass : PopulationsByOutput)(
                                       parameters, selection_);
    if (classes) labels = ModelOfAnyClasses(parameters);
  }
  constexpr double kFewestKept = 1e-9;
  if (!(training->kept() > kFewestKept))
    Refuse("the weights and the keep formula leave no samples, or under {:g} of them", kFewestKept);
}

bool Disorder::IsFor(const Problem& problem) const {
  return teacher_ == problem.teacher && noise_ == problem.noise &&
         selection_ == problem.selection && by_label_ == problem.loss.by_label();
}

double InterceptAnchor(const Problem& problem, const Populations& training) {
  if (!problem.intercept || !problem.teacher.classifies() || problem.temperature() > 0) return 0;
  const auto pull = [&](double label) {
    return -training.WeightOfClass(label) * problem.loss.AtLabel(label)(0).slope;
  };
  const double majority = pull(1) > pull(-1) ? 1 : -1;
  const Loss loss = problem.loss.AtLabel(majority);
  const bool sticks = loss.kinked() && !loss.pieces().empty() &&
                      std::isinf(loss.pieces().front().start) &&
                      pull(majority) > (1 + 1e-9) * pull(-majority);
  return sticks && std::isfinite(loss.minimisers().low) ? majority * loss.minimisers().low : 0;
}

Population OfClass(const Loss& loss, double label, FieldDensity density, double weight,
                   double anchor) {
  const double origin = label * anchor;
  const Loss own = loss.AtLabel(label);
  return {anchor == 0 ? own : own.Shifted(-origin), std::move(density), -origin, 1 - origin,
          weight};
}

std::vector<double> KinksOf(const LabelLaw& law, const Selection& selection, double label) {
  Path path = Path::Along(1, label);
  if (law.has_link()) {  // The scan goes further than any z, and than the link may be finite.
    path.at = [&law](double z) { return Expression::Inputs{law.Centre(z), z}; };
    path.degrees[0] = law.pieces().empty() ? kInfinity : 1;
  }
  path.kinks.assign(law.kinks().begin(), law.kinks().end());
  for (const Expression* formula : {selection.weight(), selection.keep()}) {
    if (formula != nullptr) path.kinks = FindKinks(*formula, path);
  }
  return path.kinks;
}

}  // namespace replicurve
