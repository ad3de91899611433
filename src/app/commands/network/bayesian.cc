// `network --bayes`.

#include <algorithm>
#include <functional>
#include <numeric>

#include "app/commands/commands.h"
#include "app/commands/network/source.h"
#include "app/parameters/problem_options.h"
#include "app/report/failures.h"
#include "app/report/row_writer.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/refuse.h"
#include "base/threads/step_counter.h"
#include "io/results/columns.h"
#include "linalg/lapack.h"
#include "replicurve/finite_width.h"
#include "validation/networks/posterior.h"

namespace replicurve {
namespace {

// With fewer, a chain's estimate of its own error cannot be trusted.
constexpr double kFewestEffectiveDraws = 40;

LabelledPoints PointsOf(const Examples& examples) {
  if (examples.data->labels.cols() > 1)
    Refuse("the finite-width theory is for one output: one label, or two classes");
  LabelledPoints points{.labels = examples.Labels().transpose()};
  examples.GatherInputs(points.inputs);
  return points;
}

void AddSampled(std::string_view column, double theory, const ChainMean& sampled, RowWriter& rows) {
  const double trusted = sampled.effective_draws >= kFewestEffectiveDraws ? 1 : kNan;
  rows.Add(fmt::format("{}{}", column, kSimulatedSuffix), trusted * sampled.mean);
  rows.Add(fmt::format("{}{}", column, kErrorSuffix), trusted * sampled.standard_error);
  rows.Add(fmt::format("{}{}", column, kScoreSuffix),
           trusted * (sampled.mean - theory) / sampled.standard_error);
}

class BayesianStudy {
 public:
  BayesianStudy(const Options& options, const Monitor& monitor)
      : options_(options), monitor_(monitor), source_(options), grid_(Sweeps()) {}

  Result Run() && {
    const std::size_t shared = grid_.Find("depth")->stride;  // These points share a factorisation.
    StepCounter progress(monitor_, "solving", grid_.size());
    for (std::size_t first = 0; first < grid_.size(); first += shared) {
      RequireMemory(source_.BytesAt(grid_, first), "the teacher's sample");
      const NetworkSample sample = source_.Draw(grid_, first, 0);
      const NetworkShape shape = source_.ShapeAt(grid_, first);
      const BlasThreads blas(options_.threads());
      const FiniteWidthTheory theory(PointsOf(sample.train()), PointsOf(sample.test()),
                                     shape.activation, static_cast<int>(shape.layers() - 1));
      for (std::size_t point = first; point < first + shared; ++point) {
        AddRow(theory, sample, point);
        progress.Advance();
      }
    }
    Result result{.table = std::move(rows_).Finish(),
                  .notes = source_.notes(),
                  .failures = std::move(failures_).Finish()};
    source_.AddBaseline(result.table);
    if (std::ranges::count(result.table.Find("status")->words, Name(Status::kOutOfRange)) > 0)
      result.notes.emplace_back("a singular kernel needs a positive --temperature");
    if (options_.Has("plot")) result.figure.push_back({.table = result.table});
    return result;
  }

 private:
  [[nodiscard]] std::vector<NamedSweep> Sweeps() const {
    constexpr double kBytesARow = 1000;
    std::vector<NamedSweep> sweeps = source_.sweeps();
    for (NamedSweep& sweep :
         SweepsOf(options_, {"depth", "readout-precision", "temperature", "width"}))
      sweeps.push_back(std::move(sweep));
    RequireGridMemory(GridSize(sweeps), kBytesARow);
    if (options_.Has("draws") && std::ranges::min(options_.SweepOf("temperature").Values()) == 0)
      Refuse("--draws needs a positive --temperature");
    return sweeps;
  }

  [[nodiscard]] PosteriorErrors Sample(const NetworkSample& sample, const BayesianNetwork& network,
                                       std::size_t point) const {
    const NetworkShape shape = source_.ShapeAt(grid_, point);
    RequireMemory(
        100.0 * options_.threads() * network.width *
            static_cast<double>(shape.sizes.front() + 256 + (shape.layers() - 2) * shape.sizes[1]),
        "sampling the network");
    return SamplePosterior(
        shape, sample.train(), sample.test(),
        {network.temperature, network.readout_precision,
         static_cast<std::size_t>(options_.Number("draws")),
         static_cast<std::uint64_t>(options_.Number("seed")), options_.threads()},
        monitor_);
  }

  void AddRow(const FiniteWidthTheory& theory, const NetworkSample& sample, std::size_t point) {
    const auto at = [&](const char* column) { return grid_.ValueOr(column, point, 0); };
    const BayesianNetwork network{at("width"), at("temperature"), at("readout_precision")};
    const FiniteWidthSolution finite = theory.Solve(network);
    const FiniteWidthSolution infinite =
        theory.Solve({kInfinity, network.temperature, network.readout_precision});
    const bool samples = options_.Has("draws");
    const PosteriorErrors sampled = samples ? Sample(sample, network, point) : PosteriorErrors{};

    rows_.AddSweeps(grid_, point, {"samples", "width", "temperature"});
    rows_.Add("test_mse", finite.test_mse);
    if (samples) AddSampled("test_mse", finite.test_mse, sampled.test_mse, rows_);
    rows_.Add("train_mse", finite.train_mse);
    if (samples) AddSampled("train_mse", finite.train_mse, sampled.train_mse, rows_);
    rows_.Add("posterior_mean_mse", finite.posterior_mean_mse);
    const std::vector<double> q =
        finite.renormalisations.empty() ? std::vector{kNan} : finite.renormalisations;
    rows_.Add("renormalisation", std::accumulate(q.begin(), q.end(), 1.0, std::multiplies()));
    if (std::ranges::max(grid_.Find("depth")->values) > 1) {
      rows_.Add("renormalisation_first", q.front());
      rows_.Add("renormalisation_last", q.back());
    }
    rows_.Add("infinite_test_mse", infinite.test_mse);
    rows_.Add("infinite_train_mse", infinite.train_mse);
    rows_.Add("infinite_posterior_mean_mse", infinite.posterior_mean_mse);
    if (samples) rows_.Add("effective_draws", sampled.test_mse.effective_draws);
    rows_.AddWord("status", Name(finite.status));
    rows_.EndRow();
    failures_.Note(finite.status, [&] { return rows_.DescribeRow(); });
    if (samples && !(sampled.test_mse.effective_draws >= kFewestEffectiveDraws))
      failures_.Note(Status::kNotConverged, [&] {
        return rows_.DescribeRow() + " by sampling, which needs more --draws";
      });
  }

  const Options& options_;
  const Monitor& monitor_;
  NetworkSource source_;
  Grid grid_;
  RowWriter rows_;
  FailureList failures_;
};

}  // namespace

Result RunBayesianNetwork(const Options& options, const Monitor& monitor) {
  for (const OptionSpec& spec : OptionTable()) {
    if (spec.is_for_training() && options.Given(std::string(spec.name)))
      Refuse("--bayes does not combine with --{}", spec.name);
  }
  if (options.Has("checkpoint") && !options.Has("draws"))
    Refuse("with --bayes, --checkpoint needs --draws: nothing else has trials");
  return BayesianStudy(options, monitor).Run();
}

}  // namespace replicurve
