#include "validation/sgd/run.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "base/lanes.h"
#include "base/numbers.h"
#include "base/refuse.h"

namespace replicurve {
namespace {

// The sum of the iterates since an average last began or ended.
constexpr Eigen::Index kRecentSum = 2;

// w <- w - h u, and then the part of the next velocity that needs no batch.
REPLICURVE_VECTORISED void Move(double* weights, double* velocity, Eigen::Index size,
                                double step_size, double momentum, double decay) {
#pragma omp simd
  for (Eigen::Index k = 0; k < size; ++k) {
    weights[k] -= step_size * velocity[k];
    velocity[k] = momentum * velocity[k] + decay * weights[k];
  }
}

}  // namespace

std::vector<SgdRun> SgdRun::ForAll(std::span<const Problem> problems) {
  std::vector<SgdRun> runs;
  std::map<std::tuple<double, double, double, double, double, double>, std::size_t> known;
  for (std::size_t position = 0; position < problems.size(); ++position) {
    const Problem& one = problems[position];
    const Sgd& sgd = *one.sgd();
    if (!IsWhole(sgd.steps) || sgd.steps > 1e12 || !IsWhole(sgd.batch)) {
      Refuse("a simulation needs whole batches and a whole number of steps up to 1e12, not {}",
             IsWhole(sgd.batch) ? sgd.steps : sgd.batch);
    }
    const auto [place, is_new] = known.try_emplace(
        {one.samples, one.ridge, one.noise, sgd.step_size, sgd.batch, sgd.momentum}, runs.size());
    (is_new ? runs.emplace_back() : runs[place->second]).Add(position, one);
  }
  return runs;
}

void SgdRun::Add(std::size_t position, const Problem& problem) {
  const Sgd& own = *problem.sgd();
  if (stops_.empty() || own.steps > sgd().steps) problem_ = problem;
  Stop& stop = stops_.emplace_back(Stop{position, std::llround(own.steps), 0, kWeights});
  if (const auto averaged = std::llround(std::min(own.average, own.steps)); averaged > 1) {
    stop.averaged = averaged;
    stop.column = std::max(columns_, kRecentSum + 1);
    columns_ = stop.column + 1;
  }
}

void SgdRun::RequireFeasible(double work_per_step) const {
  constexpr double kMostNumbers = 1e12;
  if (sgd().steps * work_per_step > kMostNumbers) {
    Refuse(
        "{:g} steps of SGD on {:g} numbers each are too many to simulate: a trial may have {:g} in "
        "all. 'predict' has no such limit",
        sgd().steps, work_per_step, kMostNumbers);
  }
}

void SgdRun::Follow(Eigen::MatrixXd& state, const AddGradient& add_gradient, const Report& report,
                    const StopPoint& stop_point) const {
  constexpr std::int64_t kStepsPerCheck = 256;
  const bool averages = columns_ > kRecentSum;
  const double decay = problem_.ridge / problem_.samples;
  const Sgd rule = sgd();
  std::set<std::int64_t> pauses;
  for (const Stop& stop : stops_) pauses.insert({stop.steps - stop.averaged, stop.steps});
  std::int64_t step = 0;
  for (const std::int64_t pause : pauses) {
    for (; step < pause; ++step) {
      if (step % kStepsPerCheck == 0) {
        stop_point();
        if (!state.col(kWeights).allFinite()) break;
      }
      add_gradient();
      Move(state.col(kWeights).data(), state.col(kVelocity).data(), state.rows(), rule.step_size,
           rule.momentum, decay);
      if (averages) state.col(kRecentSum) += state.col(kWeights);
    }
    for (const auto& [position, steps, averaged, column] : stops_) {
      if (steps - averaged < pause && pause <= steps)
        state.col(column) += state.col(step < pause ? kWeights : kRecentSum);
      if (pause == steps)
        report(position, state.col(column) / static_cast<double>(averaged > 0 ? averaged : 1));
    }
    if (averages) state.col(kRecentSum).setZero();
  }
}

}  // namespace replicurve
