#pragma once

#include <Eigen/Core>
#include <array>
#include <cstdint>

#include "base/gsl.h"
#include "base/normal.h"

// Fixed nodes for averages over standard normal variables.
namespace replicurve {

// The trapezoid rule for one variable, centred on 0.
template <std::size_t kCount>
[[nodiscard]] std::array<QuadratureNode, kCount> NormalTrapezoid(double step) {
  std::array<QuadratureNode, kCount> nodes{};
  double total = 0;
  for (std::size_t k = 0; k < kCount; ++k) {
    nodes[k].position = step * (static_cast<double>(k) - (kCount - 1) / 2.0);
    total += nodes[k].weight = NormalDensity(nodes[k].position);
  }
  for (QuadratureNode& node : nodes) node.weight /= total;
  return nodes;
}

// Equally weighted nodes, a column each: the first `pairs` Sobol points under a random digital
// shift, and their opposites. They are whitened, so that moments up to the third are exact, which
// takes more pairs than dimensions. Each seed gives an independent rule.
[[nodiscard]] Eigen::MatrixXd SobolNormals(Eigen::Index dimension, Eigen::Index pairs,
                                           std::uint64_t seed);

struct NormalRule {
  Eigen::MatrixXd nodes;  // A column each.
  Eigen::VectorXd weights;
};

[[nodiscard]] NormalRule SobolRule(Eigen::Index dimension, Eigen::Index size);

inline constexpr int kMostTrapezoidDimensions = 3;

// With about so many nodes: the trapezoid rule on a ball, or in more dimensions SobolRule.
[[nodiscard]] NormalRule NormalRuleOfSize(Eigen::Index dimension, double size);

}  // namespace replicurve
