#pragma once

#include <span>
#include <vector>

#include "base/gsl.h"
#include "base/normal.h"
#include "base/numbers.h"

// Means over a standard normal Z, by Gauss-Legendre quadrature on panels that follow the integrand.
namespace replicurve {

struct NormalMean {
  std::vector<double> edges;
  double mean = kNan;
};

// E f(Z), and the edges of panels on which it and E f(Z)^2 have 15 digits. They include the kinks,
// and reach at least this far from 0. There are none if f varies too fast, or if its square has no
// finite mean.
[[nodiscard]] NormalMean ResolveNormalMean(const ScalarFunction& f, std::span<const double> kinks,
                                           double reach);

[[nodiscard]] std::span<const QuadratureNode> NormalPanelRule();

// Calls visit(z, probability) at the nodes of the panels between these edges.
template <typename Visitor>
void ForEachNormalNode(std::span<const double> edges, const Visitor& visit) {
  for (std::size_t i = 1; i < edges.size(); ++i) {
    const double width = edges[i] - edges[i - 1];
    for (const auto& [position, weight] : NormalPanelRule()) {
      const double z = edges[i - 1] + position * width;
      visit(z, weight * width * NormalDensity(z));
    }
  }
}

// Sorts edges, and drops repeats and those beyond the reach, which become the ends.
void TidyEdges(std::vector<double>& edges, double reach);

}  // namespace replicurve
