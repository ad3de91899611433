#pragma once

#include <span>
#include <vector>

#include "base/gsl.h"
#include "model/ridge_choice.h"
#include "theory/real_data/basis.h"
#include "theory/real_data/held_out.h"

// The best ridge on a pool, in its basis's unit.
namespace replicurve {

[[nodiscard]] RidgeTrial TrialOf(const DataSet& data, double ridge, const HeldOut& held_out);

// For each size, by the spectral method. All sizes share one pass along the RidgePath.
[[nodiscard]] std::vector<double> ScanRidges(const PoolBasis& basis, const DataSet& data,
                                             std::span<const double> sizes, int threads);

// Walks downhill from a ridge, to a minimum or to a limit. NaN is no better than any error.
[[nodiscard]] double RefineRidge(const PoolBasis& basis, const ScalarFunction& error_at_ridge,
                                 double ridge);

}  // namespace replicurve
