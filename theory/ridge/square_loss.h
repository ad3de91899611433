#pragma once

#include <optional>

#include "replicurve/problem.h"
#include "replicurve/solution.h"
#include "replicurve/spectrum.h"

// Ridge regression in closed form. square_loss.cc has the equations.
namespace replicurve {

// Solves samples = df1(t) + ridge / t. Ridge 0 is exact on both sides of samples = rank, where the
// status is kDiverges unless the teacher can be learned perfectly. `hint`, the resolution of a
// nearby problem, only saves time.
[[nodiscard]] Solution SolveSquareLoss(const Spectrum& spectrum, const Problem& problem,
                                       double hint = 0);

// One level's part of the excess error, summed over its modes.
struct LevelError {
  double learned = 0;  // The mean student's weight, as a fraction of the teacher's.
  double bias = 0;
  double variance = 0;
};

[[nodiscard]] LevelError ErrorInLevel(const Level& level, const Problem& problem,
                                      const Solution& solution);

// The ridge from 0 to infinity, both included, with the least test error; with `negative`, also
// below 0. NaN if it lies beyond the range of double precision.
[[nodiscard]] double BestRidge(const Spectrum& spectrum, double samples, double noise,
                               bool negative = false);

// The least size whose test error is at most the target. Without a ridge, each size takes its best.
[[nodiscard]] SampleSize SamplesForTarget(const Spectrum& spectrum, std::optional<double> ridge,
                                          double noise, double target_mse);

}  // namespace replicurve
