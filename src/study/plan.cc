#include "study/plan.h"

#include <cmath>
#include <numeric>

#include "study/problem_options.h"
#include "support/memory.h"
#include "support/refuse.h"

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

}  // namespace

Plan::Plan(const Options& options, const Source& source)
    : fixed(FixedPartOf(options)),
      sweeps(source.sweeps()),
      simulated(options.command().command == kValidate),
      names_model(options.Given("loss") || options.Given("teacher")),
      threads(options.threads()) {
  const std::string size =
      options.OneOf({"samples", "sample-ratio", "target-mse", "target-error-rate"});
  if (size.starts_with("target") && (size == "target-error-rate") != fixed.teacher.classifies()) {
    Refuse("a teacher of classes takes --target-error-rate, and one of real labels --target-mse");
  }
  for (NamedSweep& sweep :
       SweepsOf(options, {"scale", "huber-delta", "outlier-noise", "outliers", "flip", "noise",
                          "temperature", "l1", "ridge", size.c_str()})) {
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
