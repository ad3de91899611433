#include "model/kernels/normal_rule.h"
#include "base/distinct.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace replicurve {
namespace {

constexpr double kWidestPanel = 3;
constexpr double kFarthestReach = 36;  // The normal density soon underflows beyond it.
constexpr double kPanelTolerance = 2e-15;
constexpr std::size_t kMostPanels = 3000;
constexpr int kMostHalvings = 80;

struct PanelSums {
  double of_values = 0;
  double of_squares = 0;
};

PanelSums SumOver(const ScalarFunction& f, std::span<const double> edges) {
  PanelSums sums;
  ForEachNormalNode(edges, [&](double z, double probability) {
    const double value = f(z);
    sums.of_values += probability * value;
    sums.of_squares += probability * value * value;
  });
  return sums;
}

// Adds the edges after `low`, and their part of the mean. A panel is fine enough if its halves give
// the same sums.
bool Refine(const ScalarFunction& f, double low, double high, const PanelSums& whole,
            double mean_square, int halvings, NormalMean& found) {
  const double middle = (low + high) / 2;
  const PanelSums left = SumOver(f, std::array{low, middle});
  const PanelSums right = SumOver(f, std::array{middle, high});
  if (std::abs(left.of_values + right.of_values - whole.of_values) <=
          kPanelTolerance * std::sqrt(mean_square) &&
      std::abs(left.of_squares + right.of_squares - whole.of_squares) <=
          kPanelTolerance * mean_square) {
    found.edges.push_back(high);
    found.mean += left.of_values + right.of_values;
    return true;
  }
  return halvings < kMostHalvings && found.edges.size() < kMostPanels &&
         Refine(f, low, middle, left, mean_square, halvings + 1, found) &&
         Refine(f, middle, high, right, mean_square, halvings + 1, found);
}

}  // namespace

std::span<const QuadratureNode> NormalPanelRule() {
  // GSL tabulates this order, and so gives it to the last digit.
  static const std::vector<QuadratureNode> rule = GaussLegendre(20);
  return rule;
}

void TidyEdges(std::vector<double>& edges, double reach) {
  std::erase_if(edges, [reach](double z) { return !(std::abs(z) < reach); });
  edges.insert(edges.end(), {-reach, reach});
  SortDistinct(edges);
}

NormalMean ResolveNormalMean(const ScalarFunction& f, std::span<const double> kinks, double reach) {
  std::vector<double> rough;
  std::vector<PanelSums> panels;
  double mean_square = 0;
  for (;; reach += kWidestPanel) {
    rough.assign(kinks.begin(), kinks.end());
    for (int i = 0; i * kWidestPanel < reach; ++i)
      rough.insert(rough.end(), {-i * kWidestPanel, i * kWidestPanel});
    TidyEdges(rough, reach);
    panels.clear();
    mean_square = 0;
    for (std::size_t i = 0; i + 1 < rough.size(); ++i)
      mean_square += panels.emplace_back(SumOver(f, std::span(rough).subspan(i, 2))).of_squares;
    if (!std::isfinite(mean_square) || reach > kFarthestReach) return {};
    const double at_ends = (Square(f(-reach)) + Square(f(reach))) * NormalDensity(reach);
    if (at_ends <= kPanelTolerance * mean_square) break;
  }
  NormalMean found{{rough.front()}, 0};
  for (std::size_t i = 0; i < panels.size(); ++i) {
    if (!Refine(f, rough[i], rough[i + 1], panels[i], mean_square, 0, found)) return {};
  }
  return found;
}

}  // namespace replicurve
