#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "theory/numerics/newton.h"

// Numerical continuation (Allgower and Georg): the root x(s) of equations with a parameter s is
// predicted from the roots nearby, and corrected by Newton's method.
namespace replicurve {

// Follows a root from s = -length, where it is `start`, to s = 0. `equations_at(s)` gives the
// Equations there. The prediction is the secant's, and the step grows while corrections are quick.
// The summary is that of the last correction, with the steps of all.
template <int kSize, typename Family>
auto FollowRoot(const Family& equations_at, UnknownsOf<kSize> start, double length,
                const NewtonOptions& options) {
  constexpr int kMostCorrections = 500;
  constexpr double kShortestStep = 1e-13;
  UnknownsOf<kSize> slope = UnknownsOf<kSize>::Zero();
  double step = 0.7;
  int steps = 0;
  for (int count = 1;; ++count) {
    step = std::min(step, length);
    auto root = SolveNewton<kSize>(equations_at(step - length), start + step * slope, options);
    const int own_steps = std::exchange(root.summary.steps, steps += root.summary.steps);
    if (root.converged() && step == length) return root;
    if (root.converged()) {
      slope = (root.unknowns - start) / step;
      start = root.unknowns;
      length -= step;
      step *= own_steps <= 3 ? 2.5 : own_steps <= 5 ? 1.3 : 0.8;
    } else {
      step /= 3;
    }
    if (count == kMostCorrections) root.summary.termination = Termination::kIterationLimit;
    if (count == kMostCorrections || (step < kShortestStep && !root.converged())) return root;
  }
}

// The value at s = 0 of Lagrange's polynomial through the roots at these positions.
template <typename Unknowns>
Unknowns PredictRoot(std::span<const double> positions, std::span<const Unknowns> roots) {
  Unknowns guess = Unknowns::Zero();
  for (std::size_t i = 0; i < positions.size(); ++i) {
    double weight = 1;
    for (const double other : positions)
      weight *= other == positions[i] ? 1 : other / (other - positions[i]);
    guess += weight * roots[i];
  }
  return guess;
}

}  // namespace replicurve
