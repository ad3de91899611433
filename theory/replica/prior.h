#pragma once

#include <span>

#include "replicurve/problem.h"
#include "theory/labels/label_model.h"

// The half of the saddle point that knows the features and the penalty (Loureiro et al. 2021).
//
// In whitened coordinates the data show each mode its teacher weight theta as
//
//   gain theta + sqrt(noise) Z,
//
// with Z standard normal. The student soft-thresholds that at threshold / sqrt(eta), and multiplies
// the rest by h = eta / (eta + t).
namespace replicurve {

struct WeightEvidence {
  Jet t;          // ridge / v^
  Jet gain;       // m^ / v^
  Jet noise;      // q^ / v^^2
  Jet threshold;  // l1 / v^

  // A good student is close to a multiple of the teacher. The equations then turn on how far the
  // gain is from that multiple, so the channel gives the difference without a subtraction.
  Jet multiple;
  Jet surplus;  // gain - multiple
};

struct Weights {
  Overlaps overlaps;
  Jet drift;           // m - multiple rho
  Jet df1;             // The sum of h over the non-zero weights.
  Jet df2;             // That of h^2.
  Jet bias;            // With a ridge alone: the excess error of the mean student.
  double nonzero = 1;  // Their share.
  double penalty = 0;  // Over v^.
};

[[nodiscard]] Weights RidgeWeights(const Spectrum& spectrum, const WeightEvidence& evidence);

// `levels` are all those of the spectrum.
[[nodiscard]] Weights LassoWeights(const Spectrum& spectrum, std::span<const Level> levels,
                                   const Teacher& teacher, const WeightEvidence& evidence);

// The same for a penalty of any other shape.
[[nodiscard]] Weights PenalisedWeights(const Spectrum& spectrum, std::span<const Level> levels,
                                       const Problem& problem, const WeightEvidence& evidence);

}  // namespace replicurve
