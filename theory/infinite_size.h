#pragma once

#include "replicurve/problem.h"
#include "replicurve/solution.h"

// The limit of infinitely many samples, for any student. infinite_size.cc has the method.
namespace replicurve {

// Each value is the limit of that along the learning curve: maybe infinite, and NaN if it has none.
// The status is kNotConverged if the test error has none. Along the curve, the ridge grows by
// `ridge_per_sample`.
[[nodiscard]] Solution SolveAtInfiniteSize(const Spectrum& spectrum, const Problem& problem,
                                           double ridge_per_sample = 0);

// Whether the parameter only holds the student back, so that enough samples outweigh it.
[[nodiscard]] inline bool FadesWithSize(Hyperparameter parameter) {
  using enum Hyperparameter::Kind;
  return parameter.kind == kRidge || parameter.kind == kL1 || parameter.kind == kTemperature ||
         parameter.kind == kTime;
}

// For such a parameter, the plainest value that gives the population minimiser. Throws InputError
// if a value that changes with the size does better.
[[nodiscard]] double BestAtInfiniteSize(const Spectrum& spectrum, Problem problem,
                                        Hyperparameter parameter);

}  // namespace replicurve
