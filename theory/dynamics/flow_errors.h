#pragma once

#include <complex>
#include <span>

#include "replicurve/problem.h"
#include "theory/dynamics/rounded.h"

// The weights of gradient flow are a sum of ridge solutions at complex ridges z. Its errors are
// quadratic in the weights, and so are sums over pairs of those solutions. With t the resolution at
// z, a pair has the test error
//
//   E(z, z') = (noise + sum p g g') / (1 - sum c h h' / n),
//
// and the training error E z z' / (t t').
namespace replicurve {

// One of the ridge solutions. It stands for its complex conjugate too.
struct FlowTerm {
  std::complex<double> position;  // The time, times what z adds to the ridge per sample.
  std::complex<double> weight;
  std::complex<double> t;
  std::complex<double> residual_share;  // z / t
  ComplexSums sums;
};

// Quick, and for any spectrum, since it needs only the sums at each t: with U = noise + sum p g,
//
//   E(z, z') = (t U' - t' U) / (z - z').
//
// The difference cancels once the error falls faster than 1 / time.
[[nodiscard]] RoundedErrors ErrorsByDifferences(std::span<const FlowTerm> terms,
                                                const Problem& problem);

// Sums over the levels for each pair, and squares each level's bias only after summing its terms.
// The bounds are infinite for random features, which have no levels.
[[nodiscard]] RoundedErrors ErrorsByLevels(std::span<const FlowTerm> terms, const Problem& problem,
                                           const Spectrum& spectrum);

}  // namespace replicurve
