#pragma once

#include "replicurve/data_set.h"
#include "theory/real_data/held_out.h"
#include "theory/real_data/response.h"

namespace replicurve {

// The chance that a positive scores above a negative, under a training set that lacks both.
//
// It would not do to rank each point's own held-out prediction. Leaving out a positive lowers the
// intercept, so that even on noise the positives would rank last.
[[nodiscard]] double LeavePairOutAuc(const DataSet& data, const HeldOut& held_out,
                                     const PoolResponse& response);

}  // namespace replicurve
