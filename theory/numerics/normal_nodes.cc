#include "theory/numerics/normal_nodes.h"

#include <boost/random/sobol.hpp>
#include <cmath>
#include <random>
#include <vector>

#include "linalg/dense.h"
#include "linalg/lapack.h"

namespace replicurve {

Eigen::MatrixXd SobolNormals(Eigen::Index dimension, Eigen::Index pairs, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<std::uint64_t> shifts(dimension);
  for (std::uint64_t& shift : shifts) shift = random();
  boost::random::sobol sobol(dimension);
  Eigen::MatrixXd half(dimension, pairs);
  for (Eigen::Index j = 0; j < pairs; ++j) {
    for (Eigen::Index d = 0; d < dimension; ++d) {
      const std::uint64_t bits = (j == 0 ? 0 : sobol()) ^ shifts[d];  // Boost skips the origin.
      half(d, j) = NormalQuantile(std::ldexp(static_cast<double>(bits >> 12U) + 0.5, -52));
    }
  }
  Eigen::MatrixXd moments = Eigen::MatrixXd::Zero(dimension, dimension);
  AddOuterProducts(moments, half, 1 / static_cast<double>(pairs));
  if (FactorCholesky(moments)) SolveLower(moments, half);
  Eigen::MatrixXd nodes(dimension, 2 * pairs);
  nodes << half, -half;
  return nodes;
}

}  // namespace replicurve
