#include "app/parameters/problem_options.h"

#include <algorithm>
#include <utility>

#include "base/refuse.h"
#include "replicurve/coverage.h"

namespace replicurve {
namespace {
// The linear teacher, under a name that demands --outliers.
constexpr const char* kOutlierTeacher = "outliers";

std::vector<Word> WordsFor(const auto& parts, const auto& keeps) {
  std::vector<Word> words;
  for (const auto& part : parts) {
    if (keeps(part)) words.push_back({part.name, part.help});
  }
  return words;
}

std::vector<Word> TeachersThat(bool (*keeps)(const LabelLaw&)) {
  std::vector<Word> words =
      WordsFor(LabelLaws(), [keeps](const NamedLabelLaw& one) { return keeps(one.law); });
  if (keeps(LabelLaw())) words.push_back({kOutlierTeacher, "linear, with --outliers"});
  return words;
}

std::optional<Formula> FormulaIfAny(const Options& options, const Parameter& formula,
                                    double start) {
  return options.Has(formula) ? std::optional(FormulaOf(options, formula, start)) : std::nullopt;
}

// The count is placed at each point of its sweep.
LabelLaw LawOfManyClasses(const Options& options) {
  options.RefuseWith(kClasses, {kBalance, kTeacherFormula, kTeacherProbability, kTeacherRate});
  if (options.TextOr(kTeacher, "argmax") != "argmax")
    Refuse("--classes needs --mixture or --teacher argmax, not --teacher {}",
           options.Text(kTeacher));
  ManyClasses classes{options.Has(kMixture) ? ManyClasses::Kind::kMixture
                                            : ManyClasses::Kind::kArgmax};
  if (options.Has(kShares)) {
    std::string text = options.Text(kShares);
    std::ranges::replace(text, ',', '/');  // As a list from Python has.
    const Sweep shares(text, kShares.name, kShare, '/');
    const Sweep counts = options.SweepOf(kClasses);
    if (counts.size() > 1) Refuse("--shares is for one number of classes, not a sweep");
    if (const double count = counts.Values().front(); shares.size() != count)
      Refuse("{0} classes need {0} shares, not {1}", count, shares.size());
    classes.shares = shares.Values();
    classes.count = static_cast<int>(shares.size());
  }
  return LabelLaw::Many(std::move(classes));
}

LabelLaw LawOf(const Options& options, double start) {
  options.RefuseWith(kMixture, {kSignal});
  const Parameters laws = {kMixture, kTeacher, kTeacherFormula, kTeacherProbability, kTeacherRate};
  for (const auto* law = laws.begin(); law != laws.end(); ++law) {
    for (const auto* other = law + 1; other != laws.end(); ++other)
      options.RefuseWith(*law, {*other});
  }
  if (options.Has(kClasses)) return LawOfManyClasses(options);
  if (options.Has(kTeacherFormula))
    return LabelLaw::FromFormula(FormulaOf(options, kTeacherFormula, start));
  if (options.Has(kTeacherProbability))
    return LabelLaw::FromProbability(FormulaOf(options, kTeacherProbability, start));
  if (options.Has(kTeacherRate)) return LabelLaw::FromRate(FormulaOf(options, kTeacherRate, start));
  if (options.Has(kMixture)) return LabelLaw::Mixture();
  const std::string name = options.TextOr(kTeacher, DefaultTeacher(options, start));
  if (name == "argmax") Refuse("--teacher argmax needs --classes K, in predict or validate");
  if (name != kOutlierTeacher) return LabelLaw::Named(name);
  if (!options.Has(kOutliers)) Refuse("--teacher outliers needs --outliers and --outlier-noise");
  return {};
}

// Parameters of --set that ask for the best are at `start`.
Problem PartsOf(const Options& options, double start) {
  options.RefuseWith(kBayes,
                     {kLoss, kLossFormula, kRidge, kL1, kPenaltyFormula, kTemperature, kIntercept});
  options.RefuseWith(kL1, {kPenaltyFormula});
  options.RefuseUnless(options.Given(kNoise), {kNoiseLaw}, "--noise");
  Problem problem{.teacher = {.law = LawOf(options, start)},
                  .loss = LossOf(options, start),
                  .intercept = options.Has(kIntercept),
                  .negative_ridge = options.Has(kNegativeRidge),
                  .selection = Selection(FormulaIfAny(options, kWeightFormula, start),
                                         FormulaIfAny(options, kKeepFormula, start))};
  if (options.Has(kPenaltyFormula))
    problem.penalty = Penalty::FromFormula(FormulaOf(options, kPenaltyFormula, start));
  const std::string noise_law = options.TextOr(kNoiseLaw, "gaussian");
  if (noise_law != "gaussian")
    problem.teacher.noise_law = noise_law == "laplace" ? NoiseLaw::kLaplace : NoiseLaw::kStudent;
  if (options.Has(kBayes)) problem.student = Bayes{};
  if (options.HasAny({kPrior, kDensity}))
    problem.teacher.prior =
        options.TextOr(kPrior, "") == "binary" ? Prior::kBinary : Prior::kGaussian;
  return problem;
}

void CheckParts(const Options& options, Problem problem) {
  for (const Parameter& parameter : Parameters{kRidge, kL1, kTemperature, kTime}) {
    const bool is_on = options.Has(parameter) && options.Text(parameter) != "0" &&
                       options.Text(parameter) != "inf";
    if (is_on) parameter.Place(problem, 1);
  }
  problem.samples = 1;
  Check(Spectrum::Isotropic(Spectrum::kMostModes), problem);
}

}  // namespace

std::vector<Word> option::AllTeachers() {
  return TeachersThat([](const LabelLaw& /*law*/) { return true; });
}

std::vector<Word> option::TeachersOfClasses() {
  return TeachersThat(
      [](const LabelLaw& law) { return law.classifies() && law.many_classes() == nullptr; });
}

std::vector<Word> option::TeachersWithOutliers() {
  return TeachersThat([](const LabelLaw& law) { return law.is_linear(); });
}

void option::PlaceClasses(Problem& problem, double count) {
  ManyClasses classes = *problem.teacher.law.many_classes();
  classes.count = static_cast<int>(count);
  problem.teacher.law = LabelLaw::Many(std::move(classes));
}

std::vector<Word> option::AllLosses() {
  return WordsFor(Losses(), [](const NamedLoss& /*loss*/) { return true; });
}

std::vector<Word> option::ClassifierLosses() {
  return WordsFor(Losses(), [](const NamedLoss& named) {
    const Loss loss = named.make();
    return loss.is_square() || (loss.for_classes() && loss.convex());
  });
}

std::string DefaultTeacher(const Options& options, double start) {
  if (options.Has(kClasses)) return "argmax";
  const bool separates =
      options.command().command == kThreshold && options.operands().front() == "separability";
  const auto needs_classes = [](const std::string& name) {
    return Loss::Named(name).for_classes();
  };
  const bool classes = separates || std::ranges::any_of(options.ListOf(kLoss), needs_classes) ||
                       (options.Has(kLossFormula) && LossOf(options, start).for_classes());
  return classes ? "sign" : "linear";
}

Loss LossOf(const Options& options, double start) {
  options.RefuseWith(kLoss, {kLossFormula});
  return options.Has(kLossFormula) ? Loss::FromFormula(FormulaOf(options, kLossFormula, start))
                                   : Loss::Named(options.TextOr(kLoss, "square"));
}

// The search for a best parameter starts from a value that makes a valid model, if one of these
// does.
Problem FixedPartOf(const Options& options) {
  const auto is_best = [](const NamedParameter& named) { return named.values.starts_with("best"); };
  for (const double start : {1.0, 0.5, 2.0, 0.1, -1.0}) {
    if (std::ranges::none_of(options.named_parameters(), is_best)) break;
    try {
      Problem problem = PartsOf(options, start);
      CheckParts(options, problem);
      return problem;
    } catch (const InputError&) {
      continue;
    }
  }
  return PartsOf(options, 1);
}

void CheckFixedPart(const Options& options) { CheckParts(options, FixedPartOf(options)); }

Sweeps ProblemSweeps(const Options& options, Sweeps outer, Parameters innermost) {
  for (const Parameter& parameter : OptionTable()) {
    const auto is_this = [&](const Parameter& other) { return other == parameter; };
    const auto sweeps_this = [&](const NamedSweep& sweep) { return is_this(*sweep.parameter); };
    if (parameter.has_place() && std::ranges::none_of(innermost, is_this) &&
        std::ranges::none_of(outer, sweeps_this))
      outer = options.SweepsOf({parameter}, std::move(outer));
  }
  outer = SweepsIn(options,
                   {kTeacherFormula, kTeacherProbability, kTeacherRate, kLossFormula,
                    kWeightFormula, kKeepFormula, kPenaltyFormula},
                   std::move(outer));
  return options.SweepsOf(innermost, std::move(outer));
}

ProblemGrid::ProblemGrid(Problem fixed, const Grid& grid) : fixed_(std::move(fixed)) {
  for (const Grid::Axis& axis : grid.axes()) {
    if (axis.parameter->has_place()) axes_.push_back(&axis);
  }
}

void ProblemGrid::MoveTo(std::size_t point, Problem& problem) const {
  for (const Grid::Axis* axis : axes_) {
    const double value = axis->At(point);
    if (value != kBest || axis->parameter->kind != Parameter::Kind::kNamed)
      axis->parameter->Place(problem, value == kBest ? 1 : value);
  }
}

Problem ProblemGrid::At(std::size_t point) const {
  Problem problem = fixed_;
  MoveTo(point, problem);
  return problem;
}

// What combines with what depends on whether a hyperparameter is positive and finite, not on its
// value. So 1 stands for all such values, and for a best one.
Problem ProblemGrid::Widest() const {
  Problem problem = fixed_;
  for (const Grid::Axis* axis : axes_) {
    if (axis->parameter->kind == Parameter::Kind::kNamed) {
      // At some of its values a formula may be a simpler one, with fewer columns.
      for (const double value : axis->values) {
        if (value == kBest || (!problem.IsRidgeRegression() && !problem.penalty.shape) ||
            !problem.penalty.none())
          break;
        axis->parameter->Place(problem, value);
      }
      continue;
    }
    if (axis->Is(kTime) && std::ranges::min(axis->values) == kInfinity) continue;
    const double largest = axis->asks_for_best ? 1 : std::ranges::max(axis->values);
    axis->parameter->Place(problem, axis->parameter->hyperparameter && largest > 0 ? 1 : largest);
  }
  problem.samples = 1;
  return problem;
}

}  // namespace replicurve
