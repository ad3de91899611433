#include "theory/numerics/normal_nodes.h"

#include <boost/random/sobol.hpp>
#include <cmath>
#include <numbers>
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

NormalRule SobolRule(Eigen::Index dimension, Eigen::Index size) {
  return {SobolNormals(dimension, size / 2, 0),
          Eigen::VectorXd::Constant(size, 1 / static_cast<double>(size))};
}

NormalRule NormalRuleOfSize(Eigen::Index dimension, double size) {
  constexpr double kRadius = 6.5;
  constexpr std::array kBallInCube = {1.0, std::numbers::pi / 4, std::numbers::pi / 6};
  if (dimension == 0) return {Eigen::MatrixXd(0, 1), Eigen::VectorXd::Ones(1)};
  if (dimension > kMostTrapezoidDimensions)
    return SobolRule(dimension, static_cast<Eigen::Index>(size));
  const auto power = static_cast<double>(dimension);
  const double side = std::ceil(std::pow(size / kBallInCube[dimension - 1], 1 / power));
  const auto count = static_cast<Eigen::Index>(std::pow(side, power));
  Eigen::MatrixXd nodes(dimension, count);
  Eigen::Index kept = 0;
  for (Eigen::Index index = 0; index < count; ++index) {
    auto rest = static_cast<double>(index);
    for (double& x : nodes.col(kept)) {
      x = kRadius * ((2 * std::fmod(rest, side) + 1) / side - 1);
      rest = std::floor(rest / side);
    }
    if (nodes.col(kept).norm() < kRadius) ++kept;
  }
  nodes.conservativeResize(Eigen::NoChange, kept);
  const Eigen::VectorXd density = (nodes.colwise().squaredNorm().array() / -2).exp();
  return {nodes, density / density.sum()};
}

}  // namespace replicurve
