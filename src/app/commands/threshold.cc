#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/commands/commands.h"
#include "app/parameters/problem_options.h"
#include "base/memory.h"
#include "base/refuse.h"
#include "base/threads/parallel.h"
#include "base/threads/step_counter.h"
#include "replicurve/threshold.h"

namespace replicurve {
namespace {

struct Question {
  IsotropicLabels labels;
  double margin;
  bool intercept;
};

struct Kind {
  std::string_view name;
  std::string_view options;  // Those that it takes.
  Threshold (*find)(const Question&);
};

constexpr std::string_view kBayesOptions =
    "teacher,signal,noise,flip,outliers,outlier-noise,prior,density";

constexpr auto kKinds = std::to_array<Kind>({
    {"capacity", "margin,prior",
     [](const Question& q) {
       return q.labels.teacher.prior == Prior::kBinary ? BinaryCapacity(q.margin)
                                                       : SphericalCapacity(q.margin);
     }},
    {"separability", "teacher,signal,noise,flip,mixture,balance,intercept",
     [](const Question& q) { return Separability(q.labels, q.intercept); }},
    {"information", kBayesOptions,
     [](const Question& q) { return InformationThreshold(q.labels); }},
    {"algorithmic", kBayesOptions,
     [](const Question& q) { return AlgorithmicThreshold(q.labels); }},
    {"weak-recovery", kBayesOptions, [](const Question& q) { return WeakRecovery(q.labels); }},
    {"l1-recovery", "density",
     [](const Question& q) { return L1Recovery(q.labels.teacher.density); }},
});

const Kind& KindOf(const Options& options) {
  const std::vector<std::string>& operands = options.operands();
  const auto* kind =
      std::ranges::find(kKinds, operands.size() == 1 ? operands.front() : "", &Kind::name);
  if (kind == kKinds.end()) {
    std::vector<std::string_view> names(kKinds.size());
    std::ranges::transform(kKinds, names.begin(), &Kind::name);
    Refuse("threshold takes one of {}; not '{}'", fmt::join(names, ", "), fmt::join(operands, " "));
  }
  const std::vector<std::string> accepted = Split(kind->options, ',');
  for (const auto& [name, text] : options.values()) {
    if (options.Given(name) && !FindOption(name).is_incidental() &&
        std::ranges::find(accepted, name) == accepted.end()) {
      Refuse("threshold {} takes --{}; not --{}", kind->name, fmt::join(accepted, ", --"), name);
    }
  }
  if (kind->name == "l1-recovery" && !options.Has("density"))
    Refuse("threshold l1-recovery needs --density");
  return *kind;
}

}  // namespace

Result RunThreshold(const Options& options, const Monitor& monitor) {
  const Kind& kind = KindOf(options);
  const std::vector<NamedSweep> sweeps =
      SweepsOf(options, {"outlier-noise", "outliers", "balance", "noise", "flip", "mixture",
                         "signal", "density", "margin"});
  RequireMemory(200 * GridSize(sweeps), fmt::format("a table of {:.3g} rows", GridSize(sweeps)));
  const Grid grid(sweeps);
  const ProblemGrid problems(FixedPartOf(options), grid);
  std::vector<Threshold> found(grid.size());
  StepCounter progress(monitor, "solving", grid.size());
  ParallelFor(grid.size(), options.threads(), [&](std::size_t point) {
    Problem problem = problems.fixed();
    problems.MoveTo(point, problem);
    const double signal = grid.ValueOr(
        "signal", point, Square(grid.ValueOr("mixture", point, 1)) * problem.teacher.density);
    found[point] = kind.find({{problem.teacher, signal, problem.noise},
                              grid.ValueOr("margin", point, 0),
                              problem.intercept});
    progress.Advance();
  });

  Result result;
  std::vector<Column>& columns = result.table.columns;
  columns.push_back(
      {.name = "threshold", .words = std::vector(grid.size(), std::string(kind.name))});
  for (auto axis = grid.axes().rbegin(); axis != grid.axes().rend(); ++axis) {
    if (axis->values.size() == 1) continue;
    Column& column = columns.emplace_back(Column{.name = axis->column});
    for (std::size_t point = 0; point < grid.size(); ++point)
      column.numbers.push_back(axis->At(point));
  }
  columns.insert(columns.end(), {{.name = "sample_ratio"}, {.name = "status"}});
  for (const auto& [status, sample_ratio] : found) {
    columns.rbegin()[1].numbers.push_back(sample_ratio);
    columns.back().words.emplace_back(Name(status));
    if (IsFailure(status))
      result.failures.push_back(
          fmt::format("no solution in row {}: {}", columns.back().size(), Name(status)));
  }
  if (options.Has("plot")) result.figure.push_back({.table = result.table});
  return result;
}

}  // namespace replicurve
