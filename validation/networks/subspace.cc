#include "validation/networks/subspace.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace replicurve {

using Eigen::Index;

Subspace RandomSubspace(const NetworkShape& shape, const Subspace& whole, Index dimension,
                        RandomStream& random) {
  const Index count = shape.parameter_count();
  Subspace subspace{Eigen::VectorXd(count), std::vector<Index>(count), dimension};
  for (Index i = 0; i < count; ++i) subspace.ties[i] = i % subspace.dimension;
  random.Shuffle(std::span(subspace.ties));
  for (Index i = 0; i < count; ++i) {
    const Index sharers =
        count / subspace.dimension + (subspace.ties[i] < count % subspace.dimension ? 1 : 0);
    subspace.factors(i) = (random.Uniform() < 0.5 ? 1 : -1) / std::sqrt(sharers);
  }
  if (whole.factors.size() > 0) subspace.factors.array() *= whole.factors.array();
  return subspace;
}

Eigen::VectorXd PruningMask(const NetworkShape& shape, const Eigen::VectorXd& parameters,
                            double share) {
  Eigen::VectorXd mask = Eigen::VectorXd::Ones(parameters.size());
  for (std::size_t layer = 0; layer < shape.layers(); ++layer) {
    std::vector<Index> places(shape.Weights(parameters, layer).size());
    std::iota(places.begin(), places.end(), shape.Start(layer));
    const auto end = places.begin() + std::lround(share * static_cast<double>(places.size()));
    std::ranges::nth_element(places, end, {}, [&](Index i) { return std::abs(parameters(i)); });
    std::for_each(places.begin(), end, [&](Index i) { mask(i) = 0; });
  }
  return mask;
}

}  // namespace replicurve
