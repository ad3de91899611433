#include <algorithm>
#include <array>
#include <cstdint>

#include "base/distinct.h"
#include "base/numbers.h"
#include "base/refuse.h"
#include "replicurve/committee.h"
#include "validation/committee/student.h"
#include "validation/trials/threads.h"
#include "validation/trials/trials.h"

namespace replicurve {

template <typename Archive>
void serialize(Archive& archive, CommitteeMeasurement& measurement) {
  archive(measurement.excess_mse, measurement.specialisation);
}

namespace {

using CommitteeRun = std::vector<std::array<double, 2>>;  // The excess error and specialisation.

CommitteeRun TrainCommittee(const CommitteeExperiment& experiment, RandomStream& random,
                            const StopPoint& stop_point) {
  constexpr int kNewPoints = 4096;
  constexpr std::int64_t kSamplesBetweenStops = 1 << 14;
  std::vector<double> sizes = experiment.samples;
  SortDistinct(sizes);
  CommitteeStudent student(experiment.machine, experiment.dimension, random);
  CommitteeRun by_size;
  std::int64_t seen = 0;
  for (const double size : sizes) {
    stop_point();
    while (static_cast<double>(seen) < size) {
      student.Learn();
      if (++seen % kSamplesBetweenStops == 0) stop_point();
    }
    by_size.push_back({student.ExcessError(kNewPoints), student.order().Specialisation()});
  }
  CommitteeRun run;
  for (const double size : experiment.samples)
    run.push_back(by_size[std::ranges::lower_bound(sizes, size) - sizes.begin()]);
  return run;
}

}  // namespace

void Check(const CommitteeExperiment& experiment) {
  constexpr double kMostSamples = 1e10;
  const CommitteeMachine& machine = experiment.machine;
  Check(machine);
  const int units = machine.student_units + machine.teacher_units;
  if (!(experiment.dimension >= units && IsWhole(experiment.dimension)))
    Refuse("a simulation of {} + {} units needs a whole dimension of at least {}, not {:g}",
           machine.student_units, machine.teacher_units, units, experiment.dimension);
  for (const double samples : experiment.samples) {
    if (samples > kMostSamples)
      Refuse("a simulated committee sees at most {:g} samples, not {:g}; predict goes further",
             kMostSamples, samples);
    if (!(samples >= 0 && IsWhole(samples / machine.batch)))
      Refuse("{:g} samples are no whole number of batches of {:g}", samples, machine.batch);
  }
}

CommitteeSimulation SimulateCommittees(std::span<const CommitteeExperiment> experiments,
                                       const SimulationOptions& options, const Monitor& monitor) {
  std::vector<std::vector<CommitteeMeasurement>> means;
  std::size_t points = 0;
  for (const CommitteeExperiment& experiment : experiments) {
    Check(experiment);
    points += means.emplace_back(experiment.samples.size()).size();
  }

  // Each trial runs every experiment, so that an interruption leaves them equally far along.
  const auto run = [&](std::size_t trial, const StopPoint& stop_point) {
    std::vector<CommitteeRun> runs;
    for (const CommitteeExperiment& experiment : experiments) {
      RandomStream random(options.seed, trial);
      runs.push_back(TrainCommittee(experiment, random, stop_point));
    }
    return runs;
  };
  const auto add = [&](std::size_t /*trial*/, const std::vector<CommitteeRun>& runs) {
    for (std::size_t i = 0; i < runs.size(); ++i) {
      for (std::size_t point = 0; point < runs[i].size(); ++point) {
        const auto [excess_mse, specialisation] = runs[i][point];
        means[i][point].excess_mse.Add(excess_mse);
        means[i][point].specialisation.Add(specialisation);
      }
    }
  };
  const auto bytes = static_cast<double>((kWaitingResults + 2) * (points + 1) * 2 * sizeof(double));
  const std::size_t trials =
      RunTrials({options.trials, TrialThreads(bytes, options), points}, monitor, means, run, add);
  return {trials, std::move(means)};
}

}  // namespace replicurve
