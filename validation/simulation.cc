#include "replicurve/simulation.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "support/lapack.h"
#include "support/memory.h"
#include "support/numbers.h"
#include "support/parallel.h"
#include "support/refuse.h"
#include "validation/finite_levels.h"
#include "validation/ridge_trainer.h"
#include "validation/tally.h"

namespace replicurve {
namespace {

// Threads beyond the first may fill only this share of the memory.
constexpr double kMemoryShare = 0.7;

double LargestSize(const Experiment& experiment) {
  if (experiment.problems.empty() || experiment.scale == 0) {
    Refuse("an experiment needs a problem, and a scale of at least 1");
  }
  for (const Problem& problem : experiment.problems) {
    Check(problem);
    if (!IsWhole(problem.samples) || problem.samples < 1) {
      Refuse("a simulation needs a whole, positive number of samples, not {}", problem.samples);
    }
  }
  return std::ranges::max(experiment.problems, {}, &Problem::samples).samples;
}

void RequireSampleFits(double dimension, double samples) {
  RequireMemory(sizeof(double) * (dimension + 3) * samples,
                fmt::format("a sample of {} points in {} dimensions", samples, dimension));
}

GaussianFeatures FeaturesOf(const Experiment& experiment) {
  const double unscaled_size = LargestSize(experiment);
  double listed = ListedLevels(unscaled_size);
  for (const std::size_t level : experiment.watched_levels) {
    if (static_cast<double>(level) >= experiment.spectrum.level_count()) {
      Refuse("there is no level {}; the last is {}", level + 1, experiment.spectrum.level_count());
    }
    listed = std::max(listed, static_cast<double>(level + 1));
  }
  const auto scale = static_cast<double>(experiment.scale);
  const double size = scale * unscaled_size;
  const Spectrum& spectrum = experiment.spectrum;
  RequireSampleFits(
      std::isinf(spectrum.rank()) ? listed : std::min(spectrum.rank(), spectrum.level_count()),
      size);

  std::vector<Level> levels = FiniteLevels(spectrum, static_cast<std::size_t>(listed));
  for (Level& level : levels) {
    level.eigenvalue /= scale;
    level.multiplicity *= scale;
  }
  RequireSampleFits(GaussianFeatures::Dimension(levels, size), size);
  return {std::move(levels), static_cast<Eigen::Index>(size)};
}

std::vector<Problem> ScaledProblems(const Experiment& experiment) {
  std::vector<Problem> problems = experiment.problems;
  for (Problem& problem : problems) problem.samples *= static_cast<double>(experiment.scale);
  return problems;
}

// An experiment, ready to run.
struct Bench {
  explicit Bench(const Experiment& experiment)
      : features(FeaturesOf(experiment)),
        trainer(ScaledProblems(experiment), features.dimension()),
        result_bytes(sizeof(double) * static_cast<double>(features.dimension()) *
                     static_cast<double>(experiment.problems.size())),
        tally(features, experiment) {}

  GaussianFeatures features;
  RidgeTrainer trainer;
  double result_bytes;
  Tally tally;
};

int ThreadsThatFit(const std::deque<Bench>& benches, const SimulationOptions& options) {
  double work_bytes = 0;
  double result_bytes = 0;
  for (const Bench& bench : benches) {
    work_bytes = std::max(work_bytes, bench.trainer.Bytes());
    result_bytes += bench.result_bytes;
  }
  const double thread_bytes = work_bytes + (kWaitingResults + 1) * result_bytes;
  RequireMemory(thread_bytes, "the simulation");
  const double wanted = options.threads > 0 ? options.threads : AvailableCores();
  return static_cast<int>(
      std::max(1.0, std::min({wanted, double{kMostThreads}, static_cast<double>(options.trials),
                              kMemoryShare * MemoryLimit() / thread_bytes})));
}

}  // namespace

Simulation Simulate(std::span<const Experiment> experiments, const SimulationOptions& options,
                    const Monitor& monitor) {
  std::deque<Bench> benches;  // A tally refers to its bench, so they must not move.
  for (const Experiment& experiment : experiments) benches.emplace_back(experiment);
  const int threads = ThreadsThatFit(benches, options);

  // Each trial runs every experiment, so that an interruption leaves them equally far along.
  const Trial trial = [&](std::size_t index, const Checkpoint& checkpoint) -> Record {
    RandomStream random(options.seed, index);
    std::vector<Students> students;
    students.reserve(benches.size());
    for (const Bench& bench : benches) {
      students.push_back(
          bench.trainer.Train(bench.features, bench.features.Draw(random), checkpoint));
    }
    return [&benches, students = std::move(students)]() mutable {
      for (std::size_t i = 0; i < benches.size(); ++i) benches[i].tally.Add(std::move(students[i]));
    };
  };
  const BlasThreads serial_blas(1);
  Simulation simulation{.trials = RunTrials(options.trials, threads, monitor, trial)};
  for (const Bench& bench : benches) simulation.measurements.push_back(bench.tally.measurements());
  return simulation;
}

}  // namespace replicurve
