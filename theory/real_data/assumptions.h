#pragma once

#include "replicurve/data_set.h"
#include "theory/real_data/held_out.h"
#include "theory/real_data/response.h"

// What the methods for a pool assume, and how far a solution is from it (docs/real-data.md).
// bench/held_out.py measures the accuracy that the limits on this give.
namespace replicurve {

// The spectral method gives all points the same ridge mu. Each then counts
// f (v_i + mu) / (v_i + ridge) times too little. This is the root mean square logarithm of that,
// with each point weighted by its error.
[[nodiscard]] double RidgeMismatch(const HeldOut& held_out, const PoolResponse& response,
                                   double ridge);
inline constexpr double kSlightMismatch = 0.1;  // The cavity method would gain nothing.

// Whether a solution has its method's stated accuracy. The cavity method has no mismatch.
[[nodiscard]] bool AssumptionsHold(const DataSet& data, double samples, const HeldOut& held_out,
                                   const PoolResponse& response, double mismatch);

}  // namespace replicurve
