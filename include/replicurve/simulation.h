#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "replicurve/estimate.h"
#include "replicurve/monitor.h"
#include "replicurve/problem.h"
#include "replicurve/spectrum.h"

// Finite students trained on sampled Gaussian data (docs/validation.md). Nothing here uses the
// theory.
namespace replicurve {

// Problems on the same features. Within a trial they train on leading parts of one sample, so
// their errors are correlated; each standard error is valid on its own.
struct Experiment {
  Spectrum spectrum;
  std::vector<Problem> problems;  // Each with a whole, positive number of samples.

  // Multiplies the samples and every multiplicity, and divides the eigenvalues. That keeps all
  // ratios, so it tells a finite-size effect, which shrinks, from one that stays.
  std::size_t scale = 1;

  std::vector<std::size_t> watched_levels;  // Positions in Spectrum::Levels, from 0.
};

struct Measurement {
  Estimate test_mse;  // The exact average over new points, given the trained weights.
  Estimate excess_mse;
  Estimate train_mse;
  Estimate free_energy;
  Estimate bias;  // Bias and variance take one measurement from each pair of trials.
  Estimate variance;
  std::vector<Estimate> level_mse;  // The part of the excess error in each watched level.
};

struct SimulationOptions {
  std::size_t trials = 20;
  std::uint64_t seed = 0;
  int threads = 0;  // At most; 0 for every core. The numbers do not depend on it.
};

struct Simulation {
  std::size_t trials = 0;                              // Fewer than were asked for, if interrupted.
  std::vector<std::vector<Measurement>> measurements;  // By experiment, then by problem.
};

// Throws InputError, before any work, for a bad problem or one that does not fit in memory.
[[nodiscard]] Simulation Simulate(std::span<const Experiment> experiments,
                                  const SimulationOptions& options = {},
                                  const Monitor& monitor = {});

}  // namespace replicurve
