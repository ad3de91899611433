#include "theory/numerics/panels.h"

#include <cmath>

#include "base/numbers.h"

namespace replicurve {

double Feature::EdgeAfter(double x) const {
  const double offset = x - centre_;
  if (reach_ == kGraded) {
    return std::max(x + width_, centre_ + offset * (offset < 0 ? 0.4 : 2.2));
  }
  return offset >= reach_ ? kInfinity : std::max(x + width_, centre_ - reach_);
}

double EdgeAfter(std::span<const Feature> features, double x, double limit) {
  double edge = limit;
  for (const Feature& feature : features) {
    // A feature narrower than rounding cannot be resolved, and must not stall the march.
    if (const double own = feature.EdgeAfter(x); own > x) edge = std::min(edge, own);
  }
  return edge;
}

std::span<const QuadratureNode> PanelRule() {
  static const std::vector<QuadratureNode> rule = GaussLegendre(16);
  return rule;
}

}  // namespace replicurve
