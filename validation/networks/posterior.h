#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/network.h"
#include "replicurve/monitor.h"
#include "validation/networks/examples.h"

namespace replicurve {

// The mean of correlated draws.
struct ChainMean {
  double mean;
  double standard_error;
  double effective_draws;
};

// Of chains of equal length. Their autocorrelations are summed as far as they stay positive, and
// are taken about the common mean, so that chains which disagree widen the error.
[[nodiscard]] ChainMean MeanOfChains(std::span<const std::vector<double>> chains);

struct PosteriorSampling {
  double temperature = 1;
  double readout_precision = 1;
  std::size_t draws = 1000;  // Of each chain, after half as many again that tune it.
  std::uint64_t seed = 0;
  int threads = 1;
};

struct PosteriorErrors {
  ChainMean test_mse;
  ChainMean train_mse;
};

// Hamiltonian Monte Carlo on all weights, in four chains. A weight has the prior variance
// 1 / fan-in, over the readout's precision in the last layer, and the likelihood is
// exp(-sum (y - f)^2 / (2 T)). The errors are NaN after an interruption.
[[nodiscard]] PosteriorErrors SamplePosterior(const NetworkShape& shape, const Examples& train,
                                              const Examples& test,
                                              const PosteriorSampling& sampling,
                                              const Monitor& monitor);

}  // namespace replicurve
