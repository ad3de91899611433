#pragma once

#include "replicurve/pool.h"

namespace replicurve {

// Solves any loss on two Gaussian classes that have the pool's means, balance and covariance.
[[nodiscard]] std::vector<PoolSolution> PredictAsMixture(const DataSet& data,
                                                         const Learner& learner,
                                                         std::span<const PoolPoint> points,
                                                         int threads);

}  // namespace replicurve
