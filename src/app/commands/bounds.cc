#include <fmt/format.h>

#include <cmath>
#include <set>

#include "app/commands/bound_list.h"
#include "app/commands/commands.h"
#include "app/commands/curves/source.h"
#include "app/parameters/problem_options.h"
#include "app/report/failures.h"
#include "app/report/row_writer.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/refuse.h"
#include "base/threads/step_counter.h"
#include "io/numeric_file.h"
#include "replicurve/solver.h"

namespace replicurve {
namespace {

constexpr double kBytesABoundsRow = 1000;

// The least whole size at which a bound is at most the target; infinite if there is none.
double SizeFor(const NamedBound& bound, Evidence evidence, double target) {
  constexpr double kLargest = 1e100;
  const auto value_at = [&](double samples) {
    evidence.samples = samples;
    return bound.value(evidence);
  };
  if (!(value_at(kLargest) <= target)) return std::isnan(value_at(kLargest)) ? kNan : kInfinity;
  double high = 1;
  while (!(value_at(high) <= target)) high *= 2;
  double low = high / 2;
  for (double middle = std::floor((low + high) / 2); low < middle && middle < high;
       middle = std::floor((low + high) / 2))
    (value_at(middle) <= target ? high : low) = middle;
  return high;
}

Table Bottleneck(const Options& options) {
  for (const OptionSpec& spec : OptionTable()) {
    if (spec.is_for_error_bounds() && options.Given(std::string(spec.name)))
      Refuse("--covariance does not combine with --{}", spec.name);
  }
  const InformationBottleneck bottleneck(
      MatrixOf(ReadArray(options.InputOf("covariance"))),
      MatrixOf(ReadArray(options.InputOf("conditional-covariance"))));
  RequireMemory(kBytesABoundsRow * options.SweepOf("beta").size(), "the table");
  RowWriter rows;
  for (const double beta : options.SweepOf("beta").Values()) {
    const auto [compression, relevance, components] = bottleneck.At(beta);
    for (const auto& [column, value] : {std::pair("beta", beta),
                                        {"compression", compression},
                                        {"relevance", relevance},
                                        {"components", components}})
      rows.Add(column, value);
    rows.EndRow();
  }
  return std::move(rows).Finish();
}

class BoundsStudy {
 public:
  explicit BoundsStudy(const Options& options)
      : options_(options), list_(options), source_(SourceOf(options)), grid_(Sweeps()) {}

  Result Run(const Monitor& monitor) && {
    if (list_.margins().size() > 0 &&
        (options_.Has("samples") || options_.Has("target-error-rate")))
      notes_.insert(fmt::format(
          "the network was trained on {} samples; other sizes suppose the same norms and margins",
          list_.margins().size()));
    if (source_ &&
        (options_.Has("hypotheses") || options_.Has("kl") || options_.Has("fat-dimension")))
      notes_.insert(
          "only vc is derived from the source; the other bounds apply to it only if the numbers "
          "given for them do");
    StepCounter progress(monitor, "solving", grid_.size());
    for (std::size_t point = 0; point < grid_.size(); ++point) {
      AddRow(point);
      progress.Advance();
    }
    return {.table = std::move(rows_).Finish(),
            .notes = {notes_.begin(), notes_.end()},
            .failures = std::move(failures_).Finish()};
  }

 private:
  static std::optional<Source> SourceOf(const Options& options) {
    if (options.Has("isotropic") || options.Has("power-law") || options.Has("spectrum")) {
      if (options.Has("weights") || options.Has("margin") || options.Has("training-error") ||
          !options.Has("samples"))
        Refuse(
            "a typical-case curve needs --samples, and has its own training error; it does not "
            "combine with margins or weights");
      options.RefuseWith("vc-dimension", {"isotropic", "power-law", "spectrum"});
      return Source(options);
    }
    for (const char* name : {"loss", "ridge", "teacher", "noise", "flip", "intercept"}) {
      if (options.Given(name))
        Refuse("--{} needs a source: --isotropic, --power-law or --spectrum", name);
    }
    return {};
  }

  [[nodiscard]] std::vector<NamedSweep> Sweeps() const {
    std::vector<NamedSweep> sweeps =
        SweepsOf(options_, {"delta", "training-error", "hypotheses", "vc-dimension",
                            "fat-dimension", "kl", "weight-norm", "radius", "input-norm", "margin",
                            "noise", "flip", "ridge", "samples", "target-error-rate"});
    if (source_) sweeps.insert(sweeps.begin(), source_->sweeps().begin(), source_->sweeps().end());
    if (list_.margins().size() > 0 && !options_.Has("samples") &&
        !options_.Has("target-error-rate")) {
      sweeps.push_back({"samples", Sweep({static_cast<double>(list_.margins().size())})});
    } else {
      static_cast<void>(options_.OneOf({"samples", "target-error-rate"}));
    }
    RequireGridMemory(GridSize(sweeps), kBytesABoundsRow);
    return sweeps;
  }

  // Adds the typical student's errors, and returns its VC dimension.
  double AddTypical(std::size_t point, Solution& typical) {
    const std::size_t shared = grid_.SharingFirst(source_->sweeps().size());
    if (point % shared == 0) {  // Within a source, each point starts from the one before.
      const Spectrum spectrum = source_->At(grid_, point);
      solver_.emplace(spectrum);
      rank_ = spectrum.rank();
    }
    Problem problem = FixedPartOf(options_);
    ProblemGrid(problem, grid_).MoveTo(point, problem);
    typical = solver_->Solve(problem);
    rows_.Add("test_error_rate", typical.test_error_rate);
    rows_.Add("train_error_rate", typical.train_error_rate);
    return rank_ + (problem.intercept ? 1 : 0);
  }

  [[nodiscard]] double TrainingError(const NamedBound& bound, std::size_t point) const {
    const auto margins = list_.margins().array();
    return grid_.ValueOr("training_error", point,
                         margins.size() > 0 ? (margins <= bound.margin).cast<double>().mean() : 0);
  }

  void AddRow(std::size_t point) {
    const bool sizes = options_.Has("target-error-rate");
    rows_.AddSweeps(grid_, point, {sizes ? "target_error_rate" : "samples"});
    Solution typical(Status::kOk);
    const double dimension = source_ ? AddTypical(point, typical) : 0;
    if (list_.margins().size() > 0)
      rows_.Add("margin_error_rate",
                TrainingError({.margin = grid_.ValueOr("margin", point, 0)}, point));
    std::vector<std::string> vacuous;
    Status status = typical.status;
    for (const NamedBound& bound : list_.At(grid_, point, dimension)) {
      const Evidence evidence{grid_.ValueOr("samples", point, 0), grid_.ValueOr("delta", point, 0),
                              source_ ? typical.train_error_rate : TrainingError(bound, point)};
      const double value =
          sizes ? SizeFor(bound, evidence, grid_.ValueOr("target_error_rate", point, 0))
                : bound.value(evidence);
      rows_.Add(sizes ? bound.column + "_samples" : bound.column, value);
      if (!(value < (sizes ? kInfinity : 1))) vacuous.push_back(bound.column);
      if (!std::isnan(value) || typical.status != Status::kOk) continue;
      status = Status::kHypothesisFails;
      notes_.insert(fmt::format("{} needs {}", bound.column, bound.hypothesis));
    }
    rows_.AddWord("vacuous", vacuous.empty() ? "none" : fmt::to_string(fmt::join(vacuous, "+")));
    rows_.AddWord("status", Name(status));
    rows_.EndRow();
    failures_.Note(status, [&] { return rows_.DescribeRow(); });
  }

  const Options& options_;
  BoundList list_;
  std::optional<Source> source_;
  Grid grid_;
  std::optional<Solver> solver_;
  double rank_ = 0;  // Of its spectrum.
  RowWriter rows_;
  FailureList failures_;
  std::set<std::string> notes_;
};

}  // namespace

Result RunBounds(const Options& options, const Monitor& monitor) {
  Result result = options.Has("covariance") ? Result{.table = Bottleneck(options)}
                                            : BoundsStudy(options).Run(monitor);
  if (options.Has("plot")) result.figure.push_back({.table = result.table});
  return result;
}

}  // namespace replicurve
