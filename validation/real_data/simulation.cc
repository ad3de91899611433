// Students trained on random parts of a real data set, for a given number of trials.

#include <algorithm>
#include <map>

#include "base/numbers.h"
#include "base/refuse.h"
#include "replicurve/simulation.h"
#include "validation/real_data/trainer.h"
#include "validation/statistics/student_means.h"
#include "validation/trials/threads.h"
#include "validation/trials/trials.h"

namespace replicurve {

Simulation MeasureHeldOut(const DataSet& data, const Learner& learner,
                          std::span<const PoolPoint> points, const SimulationOptions& options,
                          const Monitor& monitor) {
  Check(data, learner, points);
  std::vector<Measurement> measurements(points.size());
  if (points.empty()) return {options.trials, {measurements}};

  // The students of one ridge share a factorisation.
  struct Curve {
    std::vector<std::size_t> positions;
    std::vector<double> samples;
  };
  std::map<double, Curve> curves;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!points[i].ridge || !IsWhole(points[i].samples))
      Refuse("a simulation needs a ridge, and a whole number of samples");
    Curve& curve = curves[*points[i].ridge];
    curve.positions.push_back(i);
    curve.samples.push_back(points[i].samples);
  }

  const HeldOutTrainer trainer(data, learner, ThreadsFor(options.threads));
  const auto run = [&](std::size_t index, const StopPoint& stop_point) {
    RandomStream random(options.seed, index);
    const Shuffle split(data, random);
    std::vector<Outcome> outcomes(points.size());
    for (const auto& [ridge, curve] : curves) {
      const std::vector<Outcome> found = trainer.Train(split, curve.samples, ridge, stop_point);
      for (std::size_t k = 0; k < found.size(); ++k) outcomes[curve.positions[k]] = found[k];
    }
    return outcomes;
  };
  const auto add = [&](std::size_t /*index*/, const std::vector<Outcome>& outcomes) {
    for (std::size_t i = 0; i < outcomes.size(); ++i) AddOutcome(outcomes[i], measurements[i]);
  };
  const double bytes = trainer.WorkBytes(std::ranges::max(points, {}, &PoolPoint::samples).samples);
  const std::size_t trials =
      RunTrials({options.trials, TrialThreads(bytes, options), points.size()}, monitor,
                measurements, run, add);
  return {trials, {measurements}};
}

}  // namespace replicurve
