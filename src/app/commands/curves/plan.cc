#include "app/commands/curves/plan.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "app/parameters/problem_options.h"
#include "base/refuse.h"

namespace replicurve {
namespace {

constexpr double kBytesPerPredictedRow = 300;
constexpr double kBytesPerDetailedRow = 5000;

// The number of levels that --by-mode all stands for.
double AllLevels(const Source& source) {
  if (GridSize(source.sweeps()) > 1) Refuse("--by-mode all needs one spectrum; list the modes");
  const double count = source.At(Grid(source.sweeps()), 0).level_count();
  if (std::isinf(count))
    Refuse("--by-mode all needs a finite spectrum; list the modes, as 1:100:100");
  return count;
}

bool AsksForBest(const Options& options, const Parameter& parameter) {
  return std::ranges::count(options.ListOf(parameter), "best") > 0;
}

// Each further search runs within every step of the others.
void RefuseTooManySearches(const Options& options) {
  const auto is_best = [](const NamedParameter& named) {
    return std::ranges::count(Split(named.values, ','), "best") > 0;
  };
  const auto searches =
      std::ranges::count_if(options.named_parameters(), is_best) +
      std::ranges::count_if(OptionsOf(options.command()), [&](const Parameter& one) {
        return one.hyperparameter && AsksForBest(options, one);
      });
  if (searches > 2) Refuse("at most two parameters can be best at once; sweep the others");
}

// The option whose sweep comes last, and sets the amount of training.
const Parameter& SizeOption(const Options& options) {
  if (!options.Has(kSgd)) {
    if (options.Has(kBudget) &&
        std::ranges::max(options.SweepOf(kBudget).Values()) > Spectrum::kMostModes)
      Refuse("without --sgd, --budget is at most {:g}", Spectrum::kMostModes);
    return options.OneOf({kSamples, kSampleRatio, kTargetMse, kTargetErrorRate, kBudget});
  }
  options.RefuseWith(kSgd, {kBayes, kTime, kTemperature, kTargetErrorRate, kScale});
  options.RefuseWith(kSamples, {kSampleRatio});
  options.RefuseWith(kBudget, {kExponent});
  if (!options.HasAny({kSamples, kSampleRatio}) && options.Text(kRidge) != "0")
    Refuse("one pass of SGD has no training set, and so no ridge; --samples gives many passes");
  return options.OneOf({kSteps, kTargetMse, kBudget});
}

// What no theory covers is refused by Check. These are the options that contradict each other.
void RefuseContradictions(const Options& options, const Plan& plan) {
  const Circumstances& given = plan.circumstances;
  const bool searches = AsksForBest(options, kRidge) || plan.size == Plan::Size::kTarget;
  options.RefuseUnless(given.kernel || given.random_features, {kInputs}, "a kernel or --width");
  if (AsksForBest(options, kTime) && searches)
    Refuse("--time best does not combine with a best ridge or a target");
  if (given.perturbed && searches)
    Refuse("input noise or dropout is a ridge, and combines with no best ridge or target");
  if (options.Has(kDropout) && !options.Has(kIsotropic) && !given.random_features)
    Refuse("--dropout is a ridge only for features of equal variance: --isotropic, or --width");
  if (plan.exponent != nullptr && *plan.exponent != kSamples && !options.Has(*plan.exponent) &&
      !(plan.HasExponentIn(kWidth) && options.Has(kWidthRatio)))
    Refuse("--exponent {0} needs --{0}", plan.exponent->name);
  if (plan.size == Plan::Size::kTarget &&
      options.Has(kTargetErrorRate) != plan.fixed.teacher.classifies())
    Refuse("a teacher of classes takes --target-error-rate, and one of real labels --target-mse");
  if (options.Has(kTargetMse) &&
      !(plan.fixed.loss.predicts_label() && plan.fixed.teacher.has_variance()))
    Refuse(
        "--target-mse needs a loss whose student estimates the label, and noise with a variance");
  options.RefuseWith(kByMode, {kTime, kWidth, kBudget, kExponent, kTestSpectrum, kTestCovariance});
  options.RefuseWith(kInputs, {kScale});
  RefuseTooManySearches(options);
}

}  // namespace

Plan::Plan(const Options& options, const Source& source)
    : fixed(FixedPartOf(options)),
      sweeps(source.sweeps()),
      simulated(options.command().command == kValidate),
      names_model(options.Given(kLoss) ||
                  options.HasAny({kTeacher, kTeacherFormula, kLossFormula, kPenaltyFormula})),
      threads(options.threads()),
      circumstances{.kernel = source.architecture().has_kernel(),
                    .random_features = source.architecture().has_features(),
                    .correlated = options.Has(kCovariance),
                    .perturbed = options.HasAny({kInputNoise, kDropout}),
                    .by_mode = options.Has(kByMode)} {
  const Parameter& sized_by = SizeOption(options);
  if (sized_by == kBudget && !options.Has(kWidth)) size = Size::kBudget;
  if (sized_by == kTargetMse || sized_by == kTargetErrorRate) size = Size::kTarget;
  if (options.Has(kSgd)) {
    fixed.student = Sgd{};
    if (!options.HasAny({kSamples, kSampleRatio})) fixed.samples = kInfinity;
  }
  if (options.Has(kExponent)) exponent = &FindOption(options.Text(kExponent));
  fixed.shift = source.shift();
  RefuseContradictions(options, *this);
  if (options.Has(kInputs)) {
    const std::string& inputs = options.Text(kInputs);
    sweeps.push_back({&kTwin, Sweep(inputs == "both" ? std::vector{0.0, 1.0}
                                                     : std::vector{inputs == "real" ? 0.0 : 1.0})});
  }
  if (options.Has(kSgd)) sweeps = options.SweepsOf({kSamples, kSampleRatio}, std::move(sweeps));
  sweeps = ProblemSweeps(
      options, sweeps,
      {kScale, kHuberDelta, kOutlierNoise, kOutliers, kFlip, kNoise, kTemperature, kL1, kInputNoise,
       kDropout, kEnsemble, kRidge, kTime, kBatch, kMomentum, kSgd, kAverage, sized_by});

  const std::string by_mode = options.TextOr(kByMode, "");
  const double rows_per_point = by_mode.empty()    ? 1
                                : by_mode == "all" ? AllLevels(source)
                                                   : options.SweepOf(kByMode).size();
  const double rows = GridSize(sweeps) * rows_per_point;
  const double detailed = simulated || !by_mode.empty() ? GridSize(sweeps) : 0;
  RequireTableMemory(rows, kBytesPerPredictedRow + kBytesPerDetailedRow * detailed / rows);
  if (by_mode == "all") {
    levels.resize(static_cast<std::size_t>(rows_per_point));
    std::iota(levels.begin(), levels.end(), 0);
  } else if (!by_mode.empty()) {
    for (const double mode : options.SweepOf(kByMode).Values())
      levels.push_back(static_cast<std::size_t>(mode) - 1);
  }
}

}  // namespace replicurve
