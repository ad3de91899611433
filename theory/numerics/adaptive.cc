#include "theory/numerics/adaptive.h"

#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/quadrature/gauss_kronrod.hpp>

namespace replicurve {

// Boost lists the half of each rule on [0, 1], from 0. Every second node is also one of Gauss's.
std::span<const KronrodNode> KronrodRule() {
  using Kronrod = boost::math::quadrature::gauss_kronrod<double, 21>;
  using Gauss = boost::math::quadrature::gauss<double, 10>;
  static const std::vector<KronrodNode> rule = [] {
    std::vector<KronrodNode> nodes;
    for (std::size_t i = 0; i < Kronrod::abscissa().size(); ++i) {
      const double weight = Kronrod::weights()[i] / 2;
      const double surplus = weight - (i % 2 == 1 ? Gauss::weights()[i / 2] / 2 : 0);
      nodes.push_back({(1 + Kronrod::abscissa()[i]) / 2, weight, surplus});
      if (i > 0) nodes.push_back({(1 - Kronrod::abscissa()[i]) / 2, weight, surplus});
    }
    return nodes;
  }();
  return rule;
}

}  // namespace replicurve
