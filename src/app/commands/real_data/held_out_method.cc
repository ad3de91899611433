#include "app/commands/real_data/held_out_method.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/quantity_table.h"
#include "theory/real_data/solver.h"

namespace replicurve {
namespace {

struct NamedMethod {
  Method method;
  std::string_view name;
};

constexpr auto kTheories = std::to_array<NamedMethod>(
    {{Method::kSpectral, "spectral"}, {Method::kCavity, "cavity"}, {Method::kMixture, "mixture"}});

// A measurement is approximate if its relative standard error exceeds kUncertain. Above kUnsettled
// one split dominates the mean, which is what happens where the true mean is infinite.
constexpr double kUncertain = 0.05;
constexpr double kUnsettled = 0.2;

}  // namespace

std::string_view HeldOutAnswer::MethodName() const {
  return measured ? "measured" : std::ranges::find(kTheories, method, &NamedMethod::method)->name;
}

HeldOutMethod::HeldOutMethod(const DataSet& data, const Learner& learner, const Options& options,
                             const Monitor& monitor)
    : data_(data), learner_(learner), options_(options), monitor_(monitor) {}

// Other losses than the square have only the mixture theory, whose assumption cannot be checked
// without training. So they are measured unless that theory is asked for.
bool HeldOutMethod::AlwaysMeasures(const Options& options) {
  return options.Has(kMethod) ? options.Text(kMethod) == "measured"
                              : !AsksForRidgeRegression(options);
}

bool HeldOutMethod::AsksForRidgeRegression(const Options& options) {
  return options.TextOr(kLoss, "") == "square" &&
         !options.HasAny({kL1, kPenaltyFormula, kWeightFormula});
}

std::vector<HeldOutAnswer> HeldOutMethod::Answer(std::span<const PoolPoint> points) {
  Check(data_, learner_, points);
  const auto* named =
      std::ranges::find(kTheories, options_.TextOr(kMethod, ""), &NamedMethod::name);
  const Method method = named == kTheories.end() ? Method::kAutomatic : named->method;
  std::vector<HeldOutAnswer> answers(points.size());
  const auto measure = [&](std::size_t i, const PoolSolution& theory) {
    share_done_ = static_cast<double>(i) / static_cast<double>(points.size());
    answers[i] = Measure(points[i], theory);
  };
  if (AlwaysMeasures(options_)) {
    for (std::size_t i = 0; i < points.size(); ++i) measure(i, {});
    return answers;
  }
  const PoolOptions chosen{method, options_.threads()};
  if (method != Method::kAutomatic) {
    std::ranges::copy(PredictHeldOut(data_, learner_, points, chosen, monitor_), answers.begin());
    return answers;
  }
  const PoolSolver solver(data_, learner_, points, chosen, monitor_);
  const std::vector<PoolSolution> theories = solver.Solve(points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    HeldOutAnswer& answer = answers[i];
    const PoolSolution& theory = theories[i];
    answer = theory;
    if (theory.status == Status::kOk || theory.status == Status::kOutOfRange) continue;
    measure(i, theory);
    if (!answer.measured || answer.status == Status::kNotConverged) continue;
    // These two describe the spectrum, whatever gives the errors.
    const GaussianTwin twin = solver.GaussianAt({points[i].samples, answer.ridge});
    answer.effective_dimension = twin.effective_dimension;
    answer.gaussian_ratio = twin.test_mse / answer.test_mse;
  }
  return answers;
}

HeldOutAnswer HeldOutMethod::Measure(const PoolPoint& point, const PoolSolution& theory) {
  if (!curve_) {
    curve_.emplace(data_, learner_, static_cast<std::uint64_t>(options_.Number(kSeed)),
                   options_.threads(), [this] { Report(); });
  }
  const double samples = std::round(point.samples);
  HeldOutAnswer answer;
  answer.ridge = point.ridge ? *point.ridge : curve_->BestRidge(samples, theory.ridge);
  answer.measured = std::isnan(answer.ridge) ? Measurement() : curve_->At(samples, answer.ridge);
  // The students that converge are not a fair sample, unless they are nearly all.
  if (answer.measured->test_mse.count() <= 20 * answer.measured->unconverged) {
    answer.status = Status::kNotConverged;
    answer.measured.emplace();
    return answer;
  }
  const double uncertainty = curve_->Uncertainty(*answer.measured);
  if (theory.status == Status::kDiverges && uncertainty > kUnsettled) return theory;

  answer.status = uncertainty > kUncertain ? Status::kApproximate : Status::kOk;
  for (const Quantity& quantity : kQuantities)
    answer.*quantity.value = (*answer.measured.*quantity.estimate).mean();
  return answer;
}

void HeldOutMethod::Report() {
  const std::scoped_lock lock(reporting_);
  if (monitor_.step) monitor_.step("training on random splits", share_done_);
}

}  // namespace replicurve
