// Prints what the forecast's prior sees of a pilot, for fit_prior.py: a line for each error. It
// takes the options of `predict`, each with a value, and trains any other student than ridge
// regression at its given ridge.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

#include "app/commands/real_data/source.h"
#include "replicurve/simulation.h"
#include "theory/forecast/summary.h"
#include "validation/statistics/student_means.h"

namespace replicurve {
namespace {

// With fewer splits than a forecast takes, since there are thousands of pilots.
PilotCurve TrainedCurve(const DataSet& data, const Learner& learner, double ridge) {
  std::vector<PoolPoint> points;
  for (const double size : TrainedCurveSizes(static_cast<double>(data.size())))
    points.push_back({size, ridge});
  const Simulation trained = MeasureHeldOut(data, learner, points, {.trials = 40, .threads = 1});
  PilotCurve curve{points.front().samples, {}, /*is_ridge_regression=*/false};
  std::ranges::transform(trained.measurements.front(), curve.errors.begin(), MeansOf);
  return curve;
}

void PrintSummaries(const Options& options) {
  const DataSource source(options);
  const Learner learner = source.LearnerAt(Grid(source.sweeps()), 0);
  const Pilot pilot(source.data(), learner, 1, {});
  const PilotCurve curve =
      learner.is_ridge_regression()
          ? pilot.best_curve()
          : TrainedCurve(source.data(), learner, options.SweepOf(kRidge).Values().front());
  for (const PilotSummary& summary : Summarise(pilot, curve)) {
    fmt::print("{} {} {} {} {} {}\n", static_cast<int>(summary.measure), summary.size,
               summary.error, summary.luck, summary.variance_share,
               fmt::join(summary.statistics, " "));
  }
}

}  // namespace
}  // namespace replicurve

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  replicurve::Request request{"predict", {{"keep-repeats", ""}}};
  for (std::size_t i = 0; i + 1 < words.size(); i += 2)
    request.options[words[i].substr(2)] = words[i + 1];
  replicurve::PrintSummaries(replicurve::Options(replicurve::ApplyConfig(request)));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
