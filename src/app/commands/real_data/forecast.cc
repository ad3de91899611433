#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/commands/commands.h"
#include "app/commands/real_data/checked_forecast.h"
#include "app/commands/real_data/source.h"
#include "app/report/failures.h"
#include "app/report/row_writer.h"
#include "base/numbers.h"
#include "base/refuse.h"
#include "base/subset.h"
#include "io/results/columns.h"
#include "model/data/baseline.h"

namespace replicurve {
namespace {

using RidgeChoice = std::optional<double>;  // Empty for the best.

struct ErrorKind {
  std::string_view column;
  const Swept& target;
  std::string_view floor_column;
  Uncertain ForecastPoint::*member;
};

constexpr ErrorKind kMseErrors = {"test_mse", kTargetMse, "floor_mse", &ForecastPoint::test_mse};
constexpr ErrorKind kRateErrors = {"test_error_rate", kTargetErrorRate, "floor_error_rate",
                                   &ForecastPoint::test_error_rate};

std::string Answer(const Baseline& baseline, const ErrorKind& error, double target,
                   const NeededSize& size) {
  const std::string goal = fmt::format("a {} of {:g}", error.column, target);
  const auto [samples, low, high] = size.samples;
  if (size.status == Status::kMetByBaseline)
    return fmt::format("{} needs no learning: always guessing {} gives {:.4g}", goal,
                       baseline.guess, baseline.error);
  if (size.status == Status::kUnreachable)
    return goal +
           " is out of this student's reach; another --kernel, or other features, may reach it";
  if (size.status != Status::kOk) return fmt::format("this pilot cannot tell what {} needs", goal);
  return fmt::format("{} needs about {:.0f} samples (90% interval: {:.0f} {})", goal, samples, low,
                     std::isinf(high) ? "or more" : fmt::format("to {:.0f}", high));
}

// Writes the rows of forecasts, for the table or for its figure.
class ForecastRows {
 public:
  ForecastRows(const DataSet& pilot, const Grid& grid, const ErrorKind& main, bool has_targets,
               bool chooses)
      : pilot_(pilot),
        usual_baseline_(pilot),
        baseline_(pilot, &main == &kRateErrors),
        grid_(grid),
        main_(main),
        has_targets_(has_targets),
        chooses_(chooses) {}

  void Add(CheckedForecast& forecast, std::size_t setting, RidgeChoice ridge,
           std::span<const double> sizes, std::span<const double> targets) {
    const ForecastPoint floor = forecast.At(Forecast::kMostSamples, ridge);
    for (const double size : sizes)
      AddRow(forecast, setting, ridge, floor, {Status::kOk, {size}}, kNan);
    for (const double target : targets) {
      NeededSize size = forecast.SizeFor(main_.member, target, ridge);
      for (double* samples : {&size.samples.value, &size.samples.low, &size.samples.high})
        *samples = std::ceil(*samples);
      AddRow(forecast, setting, ridge, floor, size, target);
      answers.push_back(Answer(baseline_, main_, target, size));
    }
  }

  RowWriter rows;
  FailureList failures;
  std::vector<std::string> answers;  // One a target.

 private:
  void AddInterval(std::string_view column, const Uncertain& uncertain) {
    rows.Add(fmt::format("{}{}", column, kLowSuffix), uncertain.low);
    rows.Add(fmt::format("{}{}", column, kHighSuffix), uncertain.high);
  }

  void AddUncertain(std::string_view column, const Uncertain& uncertain) {
    rows.Add(column, uncertain.value);
    AddInterval(column, uncertain);
  }

  void AddRow(CheckedForecast& forecast, std::size_t setting, RidgeChoice ridge,
              const ForecastPoint& floor, const NeededSize& size, double target) {
    const double samples = size.samples.value;
    CheckedForecast::Point point{{size.status, ridge.value_or(kNan)}};
    double gain = kNan;
    if (size.status == Status::kOk) {
      point = forecast.At(samples, ridge);
      const ForecastPoint doubled =
          forecast.At(std::min(2 * samples, Forecast::kMostSamples), ridge);
      gain = 1 - (doubled.*main_.member).value / (point.*main_.member).value;
    }
    rows.Add(kSamples, samples, Column::Role::kSize);
    if (has_targets_) {
      AddInterval(kSamples.name, size.samples);
      rows.Add(main_.target, target, Column::Role::kDependent);
    }
    rows.Add(kRidge, point.ridge);
    if (chooses_) rows.AddWord("ridge_choice", ridge ? "given" : "best");
    rows.AddSweeps(grid_, setting);
    AddUncertain(kMseErrors.column, point.test_mse);
    if (pilot_.classifies()) AddUncertain(kRateErrors.column, point.test_error_rate);
    rows.Add("doubling_gain", gain);
    if (&main_ != &kMseErrors) rows.Add(kMseErrors.floor_column, floor.test_mse.value);
    AddUncertain(main_.floor_column, floor.*main_.member);
    rows.Add(usual_baseline_.column, usual_baseline_.error);
    if (baseline_.column != usual_baseline_.column) rows.Add(baseline_.column, baseline_.error);
    rows.Add("pilot", static_cast<double>(pilot_.size()), Column::Role::kPilot);
    rows.AddWord("method", point.method);
    rows.AddWord("status", Name(point.status));
    rows.EndRow();
    failures.Note(point.status, [&] { return rows.DescribeRow(); });
  }

  const DataSet& pilot_;
  Baseline usual_baseline_;
  Baseline baseline_;  // Of the main error.
  const Grid& grid_;
  const ErrorKind& main_;
  bool has_targets_;
  bool chooses_;
};

// A random part of the pilot forecasts the whole, where leave-one-out has the answer.
std::string Backtest(const DataSet& pilot, const Learner& learner, const Forecast& whole,
                     RidgeChoice ridge, const ErrorKind& error, const Options& options) {
  constexpr Eigen::Index kParts = 5;
  const Eigen::Index count = std::max(pilot.size() / kParts, Forecast::kSmallestPilot);
  if (2 * count > pilot.size())
    return fmt::format("no backtest: that needs {} rows", 2 * Forecast::kSmallestPilot);
  const DataSet part = pilot.Subset(
      RandomSubset(pilot.size(), count, static_cast<std::uint64_t>(options.Number(kSeed))));
  const auto size = static_cast<double>(pilot.size());
  Uncertain said;
  try {
    said = Forecast(part, learner, options.threads()).At(size, ridge).*error.member;
  } catch (const InputError& fault) {  // Such as a rare class, of which the part has no row.
    return fmt::format("no backtest: in {} random rows, {}", count, fault.what());
  }
  const double found = (whole.At(size, ridge).*error.member).value;
  if (!std::isfinite(said.value / found))
    return fmt::format("no backtest: {} rows give no forecast", count);
  return fmt::format(
      "backtest: {} rows forecast a {} of {:.3g} ({:.3g} to {:.3g}) at {}, where leave-one-out "
      "gives {:.3g}; "
      "off by {:+.1f}%, {} the interval",
      count, error.column, said.value, said.low, said.high, size, found,
      100 * (said.value / found - 1),
      said.low <= found && found <= said.high ? "inside" : "outside");
}

// From a thirtieth of the pilot to past everything that was asked for.
std::vector<double> FigureSizes(double pilot, const Table& asked) {
  constexpr int kPoints = 30;
  double largest = 10 * pilot;
  for (const double size : asked.Numbers("samples")) largest = std::fmax(largest, 1.5 * size);
  std::vector<double> sizes =
      SizesBetween(std::clamp(pilot / 30, std::min(10.0, pilot), 100.0), pilot, kPoints / 2);
  const std::vector<double> beyond =
      SizesBetween(pilot, std::min(largest, Forecast::kMostSamples), kPoints);
  sizes.insert(sizes.end(), beyond.begin() + 1, beyond.end());
  return sizes;
}

// A figure marks each value in the column of targets.
Table WithTargets(Table table, const ErrorKind& error, std::vector<double> targets) {
  if (targets.empty()) return table;
  targets.resize(table.rows(), kNan);
  table.columns.emplace_back(ColumnOf(error.target, Column::Role::kDependent)).numbers =
      std::move(targets);
  table.view = DefaultView(table);
  return table;
}

std::vector<double> SizesOf(const Options& options, double pilot, bool has_targets) {
  if (options.Has(kSamples)) return options.SweepOf(kSamples).Values();
  std::vector<double> sizes;
  for (const double factor : {0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0}) {
    if (!has_targets && factor * pilot >= 2) sizes.push_back(std::round(factor * pilot));
  }
  return sizes;
}

}  // namespace

Result RunForecast(const Options& options, const Monitor& monitor) {
  options.RefuseWith(kTargetMse, {kTargetErrorRate});
  const DataSource source(options);
  const DataSet& pilot = source.data();
  if (options.Has(kTargetErrorRate) && !pilot.classifies())
    Refuse("--target-error-rate needs classes, and these labels are for regression");
  const ErrorKind& main = pilot.classifies() && !options.Has(kTargetMse) ? kRateErrors : kMseErrors;
  const auto count = [&](const Swept& parameter) {
    return options.Has(parameter) ? options.SweepOf(parameter).size() : 0;
  };
  source.RequireRows(count(kSamples) + count(main.target) + 100);
  const std::vector<double> targets =
      options.Has(main.target) ? options.SweepOf(main.target).Values() : std::vector<double>();
  const std::vector<double> sizes =
      SizesOf(options, static_cast<double>(pilot.size()), !targets.empty());
  const std::vector<RidgeChoice> ridges = source.Ridges();
  const Grid grid(source.sweeps());

  const bool chooses = std::ranges::count(ridges, RidgeChoice()) > 0;
  ForecastRows table(pilot, grid, main, !targets.empty(), chooses);
  ForecastRows figure(pilot, grid, main, false, chooses);
  Result result{.notes = pilot.notes};
  for (std::size_t setting = 0; setting < grid.size(); ++setting) {
    const Learner learner = source.LearnerAt(grid, setting);
    CheckedForecast forecast(pilot, learner, options, monitor);
    for (const RidgeChoice ridge : ridges) table.Add(forecast, setting, ridge, sizes, targets);
    if (options.Has(kPlotFile)) {
      const std::vector<double> drawn =
          FigureSizes(static_cast<double>(pilot.size()), table.rows.table());
      for (const RidgeChoice ridge : ridges) figure.Add(forecast, setting, ridge, drawn, {});
    }
    if (setting > 0) continue;
    result.verdict = Backtest(pilot, learner, forecast.theory(), ridges.front(), main, options);
    if (!forecast.theory().has_signal())
      result.notes.emplace_back("the pilot shows nothing that the features predict");
  }
  if (table.answers.size() == 1) result.notes.push_back(table.answers.front());
  result.table = std::move(table.rows).Finish();
  result.failures = std::move(table.failures).Finish();
  if (options.Has(kPlotFile))
    result.figure.push_back({.table = WithTargets(std::move(figure.rows).Finish(), main, targets)});
  return result;
}

}  // namespace replicurve
