#pragma once

#include "base/gsl.h"
#include "theory/ridge/resolution.h"

// Ridge regression with a ridge below 0. negative_ridge.cc has the equations.
namespace replicurve {

// SolveResolution for ridge < 0. The status is kDiverges at the pole and past it.
[[nodiscard]] Resolution SolveNegativeResolution(const Spectrum& spectrum, double samples,
                                                 double ridge);

// The ridge with the least error, given the best of those from 0 up, for an error that is known
// only point by point.
[[nodiscard]] double SearchBelowZero(const Spectrum& spectrum, double samples,
                                     const ScalarFunction& error_at_ridge, double best_from_zero);

}  // namespace replicurve
