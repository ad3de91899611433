#pragma once

#include <limits>
#include <optional>

#include "replicurve/problem.h"
#include "replicurve/spectrum.h"
#include "replicurve/status.h"

// The learning curve of ridge regression, after Canatar, Bordelon and Pehlevan
// (docs/square-loss.md). Every function throws InputError if Check(problem) does.
namespace replicurve {

struct SquareLossSolution {
  static constexpr double kNone = std::numeric_limits<double>::quiet_NaN();

  Status status = Status::kNotRun;
  double test_mse = kNone;    // bias + variance + noise
  double excess_mse = kNone;  // bias + variance
  double train_mse = kNone;
  double bias = kNone;  // The squared error of the mean student; includes unlearnable power.
  double variance = kNone;
  double free_energy = kNone;  // The minimum of the objective, per sample.
  double kappa = kNone;        // The effective ridge, samples * resolution.
  double gamma = kNone;        // df2 / samples
  double effective_dimension = kNone;
  double resolution = kNone;  // The eigenvalue t of a mode that is half learned.

  // samples * (1 - gamma). The theory is the limit in which this is large: a finite student
  // differs from it by a fraction of the order of the inverse.
  double spare_samples = kNone;
};

// Solves samples = df1(t) + ridge / t. Ridge 0 is exact on both sides of samples = rank, where the
// status is kDiverges unless the teacher can be learned perfectly. `hint`, the resolution of a
// nearby problem, only saves time.
[[nodiscard]] SquareLossSolution SolveSquareLoss(const Spectrum& spectrum, const Problem& problem,
                                                 double hint = 0);

// One level's part of the excess error, summed over its modes.
struct LevelError {
  double learned = 0;  // The mean student's weight, as a fraction of the teacher's.
  double bias = 0;
  double variance = 0;
};

[[nodiscard]] LevelError ErrorInLevel(const Level& level, const Problem& problem,
                                      const SquareLossSolution& solution);

// The ridge from 0 to infinity, both included, with the least test error. NaN if it lies beyond
// the range of double precision.
[[nodiscard]] double BestRidge(const Spectrum& spectrum, double samples, double noise);

struct SampleSize {
  Status status = Status::kNotRun;  // kUnreachable if the target is below every test error.
  double samples = std::numeric_limits<double>::quiet_NaN();
};

// The least size whose test error is at most the target; a larger one may be worse again. Without
// a ridge, each size takes its best.
[[nodiscard]] SampleSize SamplesForTarget(const Spectrum& spectrum, std::optional<double> ridge,
                                          double noise, double target_mse);

}  // namespace replicurve
