#pragma once

#include <array>
#include <functional>
#include <vector>

#include "replicurve/data_set.h"
#include "theory/real_data/held_out.h"
#include "theory/real_data/response.h"

namespace replicurve {

// The mean chance of the right order over pairs of a positive and a negative: over all, or enough
// for three digits. `among` is given a few points at a time, and returns that chance as a function
// of the two places among them.
using PointPair = std::array<Eigen::Index, 2>;
using PairChance = std::function<double(const PointPair&)>;
[[nodiscard]] double AreaOverPairs(
    const Eigen::ArrayXd& labels, const Eigen::ArrayXd& counts,
    const std::function<PairChance(const std::vector<Eigen::Index>&)>& among);

// The chance that a positive scores above a negative, under a training set that lacks both.
//
// It would not do to rank each point's own held-out prediction. Leaving out a positive lowers the
// intercept, so that even on noise the positives would rank last.
[[nodiscard]] double LeavePairOutAuc(const DataSet& data, const HeldOut& held_out,
                                     const PoolResponse& response);

}  // namespace replicurve
