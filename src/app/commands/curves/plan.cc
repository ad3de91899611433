#include "app/commands/curves/plan.h"

#include <cmath>
#include <numeric>

#include "app/parameters/problem_options.h"
#include "base/memory.h"
#include "base/refuse.h"

namespace replicurve {
namespace {

constexpr double kBytesPerPredictedRow = 300;
constexpr double kBytesPerDetailedRow = 5000;

// A grid of the source's sweeps alone tells how many levels "all" are.
double AllLevels(const Source& source) {
  if (GridSize(source.sweeps()) > 1) Refuse("--by-mode all needs one spectrum; list the modes");
  const double count = source.At(Grid(source.sweeps()), 0).level_count();
  if (std::isinf(count))
    Refuse("--by-mode all needs a finite spectrum; list the modes, as 1:100:100");
  return count;
}

bool AsksForBest(const Options& options, const std::string& name) {
  return options.TextOr(name, "").find("best") != std::string::npos;
}

void RefuseContradictions(const Options& options, const Source& source, const Plan& plan) {
  const Architecture& architecture = source.architecture();
  const bool searches = AsksForBest(options, "ridge") || plan.size == Plan::Size::kTarget;
  if (options.Has("inputs") && !architecture.has_kernel() && !architecture.has_features())
    Refuse("--inputs needs a kernel or --width");
  if (AsksForBest(options, "time") && searches)
    Refuse("--time best does not combine with a best ridge or a target");
  for (const char* name : {"input-noise", "dropout"}) {
    if (options.Has(name) && (searches || !plan.fixed.loss.is_square() || plan.fixed.bayes())) {
      Refuse("--{} is a ridge only for the square loss, and combines with no best ridge or target",
             name);
    }
  }
  if (options.Has("dropout") && !options.Has("isotropic") && !architecture.has_features()) {
    Refuse("--dropout is a ridge only for features of equal variance: --isotropic, or --width");
  }
  if (plan.exponent != "samples" && !plan.exponent.empty() && !options.Has(plan.exponent))
    Refuse("--exponent {0} needs --{0}", plan.exponent);
  options.RefuseWith("by-mode",
                     {"time", "width", "budget", "exponent", "test-spectrum", "test-covariance"});
  options.RefuseWith("inputs", {"scale"});
  if (architecture.has_kernel() && options.Has("l1"))
    Refuse("an L1 penalty needs features of its own, which a kernel lacks");
}

}  // namespace

Plan::Plan(const Options& options, const Source& source)
    : fixed(FixedPartOf(options)),
      sweeps(source.sweeps()),
      simulated(options.command().command == kValidate),
      names_model(options.Given("loss") || options.Given("teacher")),
      threads(options.threads()) {
  const std::string sized_by =
      options.OneOf({"samples", "sample-ratio", "target-mse", "target-error-rate", "budget"});
  size = sized_by == "samples"        ? Size::kSamples
         : sized_by == "sample-ratio" ? Size::kRatio
         : sized_by == "budget"       ? Size::kBudget
                                      : Size::kTarget;
  exponent = options.TextOr("exponent", "");
  fixed.shift = source.shift();
  RefuseContradictions(options, source, *this);
  if (options.Has("inputs")) {
    const std::string& inputs = options.Text("inputs");
    sweeps.push_back({"twin", Sweep(inputs == "both" ? std::vector{0.0, 1.0}
                                                     : std::vector{inputs == "real" ? 0.0 : 1.0})});
  }
  if (size == Size::kTarget && (sized_by == "target-error-rate") != fixed.teacher.classifies()) {
    Refuse("a teacher of classes takes --target-error-rate, and one of real labels --target-mse");
  }
  for (NamedSweep& sweep :
       SweepsOf(options, {"scale", "huber-delta", "outlier-noise", "outliers", "flip", "noise",
                          "temperature", "l1", "input-noise", "dropout", "ensemble", "ridge",
                          "time", sized_by.c_str()})) {
    sweeps.push_back(std::move(sweep));
  }

  const std::string by_mode = options.TextOr("by-mode", "");
  const double rows_per_point = by_mode.empty()    ? 1
                                : by_mode == "all" ? AllLevels(source)
                                                   : options.SweepOf("by-mode").size();
  const double rows = GridSize(sweeps) * rows_per_point;
  const double detailed = simulated || !by_mode.empty() ? GridSize(sweeps) : 0;
  RequireMemory(rows * kBytesPerPredictedRow + detailed * kBytesPerDetailedRow,
                fmt::format("a table of {:.3g} rows", rows));
  if (by_mode == "all") {
    levels.resize(static_cast<std::size_t>(rows_per_point));
    std::iota(levels.begin(), levels.end(), 0);
  } else if (!by_mode.empty()) {
    for (const double mode : options.SweepOf("by-mode").Values())
      levels.push_back(static_cast<std::size_t>(mode) - 1);
  }
}

}  // namespace replicurve
