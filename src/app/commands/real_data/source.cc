#include "app/commands/real_data/source.h"

#include <algorithm>
#include <cmath>

#include "app/commands/real_data/files.h"
#include "app/commands/real_data/poor_students.h"
#include "app/commands/real_data/verdict.h"
#include "app/parameters/architecture_options.h"
#include "app/parameters/problem_options.h"
#include "base/refuse.h"
#include "model/data/copied_rows.h"

namespace replicurve {
namespace {

// Keeps the first row of each group, for the theories that need independent points.
DataSet OneRowAGroup(const DataSet& data) {
  std::vector<bool> seen(data.groups.size());
  std::vector<Eigen::Index> kept;
  for (Eigen::Index row = 0; row < data.size(); ++row) {
    if (!seen[data.groups[row]]) kept.push_back(row);
    seen[data.groups[row]] = true;
  }
  return data.Subset(kept);
}

// A copy of a test row in the training set would make the test error too low.
Eigen::Index SeparateCopies(const Options& options, DataSet& data) {
  const Command command = options.command().command;
  if (command == kSpectrum || options.HasAny({kKeepRepeats, kTestData})) return 0;
  const Eigen::Index copies = GroupCopies(data);
  if (copies == 0) return 0;
  if (command == kForecast) data = OneRowAGroup(data);
  data.notes.push_back(fmt::format(
      "{} row(s) repeat an earlier one, more often than chance explains, so {}; --keep-repeats "
      "takes them for independent rows",
      copies,
      command == kForecast ? fmt::format("samples count the {} others", data.size())
                           : "copies are held out together"));
  return copies;
}

void AddAdvice(const Options& options, DataSet& data) {
  const auto add = [&data](std::optional<std::string> note) {
    if (note) data.notes.push_back(std::move(*note));
  };
  const Learner learner{.intercept = !options.Has(kNoIntercept), .loss = LossOf(options)};
  if (HasNonlinearKernel(options)) {
    add(NoteOnScales(data));
  } else if (learner.loss.is_square()) {
    add(NoteOnMasking(data));
  }
  if ((options.command().command & kCurveCommands) == 0) return;
  if (!options.Has(kSamples))
    return add(NoteOnUnseenClasses(data, learner, FirstDefaultSize(data)));
  if (const Sweep sizes = options.SweepOf(kSamples); sizes.size() < 1e6)
    add(NoteOnUnseenClasses(data, learner, std::ranges::min(sizes.Values())));
}

}  // namespace

LoadedData LoadData(const Options& options) {
  if (const LoadedData* shared = options.shared_data()) return *shared;
  options.RefuseWith(kKeepRepeats, {kDropRepeats, kTestData});
  LoadedData loaded{ReadDataSet(FilesOf(options))};
  DataSet& data = loaded.data;
  if (!data.groups.empty() && options.command().command != kValidate) {
    data = OneRowAGroup(data);
    data.notes.push_back(fmt::format(
        "the first row of each group stands for it, so samples count groups, of which there are "
        "{}; validate trains on all of a group's rows",
        data.size()));
  }
  if (options.Has(kTestData)) loaded.test_size = AppendTestData(options, data);
  Check(data, {});
  loaded.copies = SeparateCopies(options, data);
  // Without an intercept, centring would let the other points give a held-out one away.
  if (options.Has(kStandardize)) data.Standardise(!options.Has(kNoIntercept));
  return loaded;
}

DataSource::DataSource(const Options& options)
    : options_(options),
      sweeps_(SweepsIn(options, {kLossFormula, kWeightFormula, kPenaltyFormula},
                       options.SweepsOf({kHuberDelta, kL1}, KernelSweeps(options)))) {
  for (const auto& [parameter, sweep] : sweeps_) {
    if (sweep.size() < 1e6 && std::ranges::count(sweep.Values(), kBest) > 0)
      Refuse("on real data only the ridge can be best; sweep {} instead", parameter->name);
  }
  options.RefuseWith(kGram, {kKernel, kStandardize, kEncode});
  options.RefuseWith(kIntercept, {kNoIntercept});
  RefuseUnusedKernelOptions(options);
  data_ = LoadData(options).data;
  AddAdvice(options, data_);
  if (!kLengthScale.only_for.words.Contains(options.TextOr(kKernel, "")) ||
      options.Has(kLengthScale))
    return;
  spread_ = data_.Spread();
  if (spread_ == 0) Refuse("there is nothing to learn from: every feature is constant");
  data_.notes.push_back(fmt::format(
      "the length scale is {:.6g}, the root mean square distance of a point from the mean",
      spread_));
}

Learner DataSource::LearnerAt(const Grid& grid, std::size_t point) const {
  const Problem parts = ProblemGrid(FixedPartOf(options_), grid).At(point);
  Learner learner{.intercept = !options_.Has(kNoIntercept),
                  .loss = parts.loss,
                  .penalty = parts.penalty,
                  .selection = parts.selection};
  if (HasNonlinearKernel(options_)) learner.kernel = KernelOf(options_, grid, point, spread_);
  return learner;
}

std::vector<std::optional<double>> DataSource::Ridges() const {
  std::vector<std::optional<double>> ridges;
  for (const double ridge : options_.SweepOf(kRidge).Values())
    ridges.push_back(ridge == kBest ? std::nullopt : std::optional(ridge));
  return ridges;
}

void DataSource::RequireRows(double rows) const {
  constexpr double kBytesARow = 3000;
  rows *= GridSize(sweeps_) * options_.SweepOf(kRidge).size();
  RequireTableMemory(rows, kBytesARow);
}

double FirstDefaultSize(const DataSet& data) {
  return std::clamp(static_cast<double>(data.size()) / 10, 2.0, PoolVerdict::kFewestSamples);
}

std::vector<double> SizesBetween(double first, double last, int count) {
  std::vector<double> sizes;
  sizes.reserve(count);
  for (int i = 0; i < count; ++i)
    sizes.push_back(std::round(first * std::pow(last / first, i / (count - 1.0))));
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

}  // namespace replicurve
