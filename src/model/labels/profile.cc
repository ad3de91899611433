#include "model/labels/profile.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/gsl.h"
#include "base/normal_slice.h"
#include "base/refuse.h"
#include "model/formulas/kinks.h"

namespace replicurve {
namespace {

using Panel = Profile::Panel;

constexpr std::size_t kMostProfilePanels = 4000;

// cosines[j][k] is the k-th Chebyshev polynomial at the j-th root of the last one's successor.
const auto& ChebyshevTable() {
  static const auto table = [] {
    std::array<std::array<double, Profile::kTerms>, Profile::kTerms> cosines{};
    for (int j = 0; j < Profile::kTerms; ++j) {
      for (int k = 0; k < Profile::kTerms; ++k)
        cosines[j][k] = std::cos(std::numbers::pi * k * (j + 0.5) / Profile::kTerms);
    }
    return cosines;
  }();
  return table;
}

using Nodes = Eigen::Array<double, Profile::kTerms, 1>;

// Clenshaw's recurrence, at one z or at many.
template <typename Values>
Values ValueOn(const Panel& panel, const Values& z) {
  const Values x = (2 * z - panel.low - panel.high) / (panel.high - panel.low);
  Values next = 0 * x;
  Values after = next;
  for (int k = Profile::kTerms - 1; k > 0; --k) {
    after = panel.coefficients[k] - after + 2 * x * next;
    std::swap(after, next);
  }
  return panel.coefficients[0] + x * next - after;
}

struct GaussRule {
  GaussRule() {
    for (int i = 0; const auto& [position, weight] : GaussLegendre(Profile::kTerms)) {
      positions(i) = position;
      weights(i++) = weight * NormalDensity(0);
    }
  }

  Nodes positions;
  Nodes weights;  // With the normal density's constant.
};

const GaussRule& Rule() {
  static const GaussRule rule;
  return rule;
}

Panel Interpolate(const ScalarFunction& g, double low, double high) {
  const double middle = g((low + high) / 2);
  Panel panel{low, high, true, {middle}};
  for (const auto& cosines : ChebyshevTable()) {
    const double change = g(std::lerp(low, high, (1 + cosines[1]) / 2)) - middle;
    panel.flat = panel.flat && change == 0;
    for (int k = 0; k < Profile::kTerms; ++k)
      panel.coefficients[k] += (k == 0 ? 1 : 2) * change * cosines[k] / Profile::kTerms;
  }
  return panel;
}

// The nodes alone would miss a narrow bump, or a steep rise at an end.
double LargestMiss(const ScalarFunction& g, const Panel& panel) {
  double miss = std::abs(panel.coefficients.back()) + std::abs(panel.coefficients.rbegin()[1]);
  const auto test = [&](double z) {
    const double margin = 1e-12 * (std::abs(panel.low) + std::abs(panel.high));
    if (z > panel.low + margin && z < panel.high - margin)
      miss = std::max(miss, std::abs(g(z) - ValueOn(panel, z)));
  };
  for (const double share : {1e-7, 1 - 1e-7}) test(std::lerp(panel.low, panel.high, share));
  std::for_each(std::ranges::upper_bound(ScanPoints(), panel.low),
                std::ranges::upper_bound(ScanPoints(), panel.high), test);
  return miss;
}

}  // namespace

Profile::Profile(const ScalarFunction& g, std::span<const double> kinks, double scale, double reach,
                 double accuracy)
    : accuracy_(accuracy) {
  std::ranges::copy_if(kinks, std::back_inserter(kinks_),
                       [&](double z) { return std::abs(z) < reach; });
  std::vector<double> edges = kinks_;
  edges.insert(edges.end(), {-reach, 0, reach});
  for (int k = 0; std::ldexp(scale, k) < reach; ++k)
    edges.insert(edges.end(), {-std::ldexp(scale, k), std::ldexp(scale, k)});
  std::ranges::sort(edges, std::greater());  // A stack, with the next edge last.
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());

  for (std::size_t i = 1; i < edges.size(); ++i)
    largest_ =
        std::max({largest_, std::abs(g(edges[i])), std::abs(g((edges[i - 1] + edges[i]) / 2))});
  Append({-kInfinity, -reach, true, {g(-reach)}});
  for (double low = -reach; edges.pop_back(), !edges.empty(); low = edges.back()) {
    for (;; edges.push_back((low + edges.back()) / 2)) {
      const Panel panel = Interpolate(g, low, edges.back());
      largest_ = std::max(largest_, std::abs(panel.coefficients[0]));
      // A narrow panel holds few points, and may miss by more.
      const double allowed =
          accuracy * largest_ * std::max(1.0, 0.1 * (scale + std::abs(low)) / (panel.high - low));
      if (LargestMiss(g, panel) > allowed) continue;
      Append(panel);
      break;
    }
    if (panels_.size() > kMostProfilePanels)
      Refuse("near z = {:.3g} the labels' formulas vary too fast to average", low);
  }
  Append({reach, kInfinity, true, {g(reach)}});
}

void Profile::Append(Panel panel) {
  if (std::ranges::all_of(panel.coefficients,
                          [this](double c) { return std::abs(c) < 2e-4 * accuracy_ * largest_; }))
    panel = {panel.low, panel.high, true, {}};
  const bool continues = !panels_.empty() && panel.flat && panels_.back().flat &&
                         panel.coefficients[0] == panels_.back().coefficients[0];
  if (continues) {
    panels_.back().high = panel.high;
  } else {
    if (!panel.flat)
      Nodes::Map(panel.at_nodes.data()) =
          ValueOn<Nodes>(panel, panel.low + (panel.high - panel.low) * Rule().positions);
    panels_.push_back(panel);
  }
}

std::array<double, 4> Profile::Smoothed(double mean, double deviation) const {
  constexpr double kUnderflow = 38;
  constexpr double kNegligibleBeyond = 8.7;
  constexpr double kWidest = 4.4;  // In deviations, for one rule.
  const GaussRule& rule = Rule();
  std::array<double, 4> sums{};
  for (auto panel =
           std::ranges::upper_bound(panels_, mean - kUnderflow * deviation, {}, &Panel::high);
       panel != panels_.end() && panel->low < mean + kUnderflow * deviation; ++panel) {
    const double reach = panel->flat ? kUnderflow : kNegligibleBeyond;
    const double low = std::max((panel->low - mean) / deviation, -reach);
    const double high = std::min((panel->high - mean) / deviation, reach);
    if (!(low < high) || (panel->flat && panel->coefficients[0] == 0)) continue;
    if (panel->flat) {  // The integral of He_k times the density is -He_(k-1) times the density.
      const double height = panel->coefficients[0];
      const double at_low = height * NormalDensity(low);
      const double at_high = height * NormalDensity(high);
      sums[0] += height * NormalSlice(low, high).share;
      sums[1] += at_low - at_high;
      sums[2] += low * at_low - high * at_high;
      sums[3] += (low * low - 1) * at_low - (high * high - 1) * at_high;
      continue;
    }
    const int parts = static_cast<int>(std::ceil((high - low) / kWidest));
    const double width = (high - low) / parts;
    for (int part = 0; part < parts; ++part) {
      const Nodes x = low + (part + rule.positions) * width;
      const bool whole = parts == 1 && low > -reach && high < reach;
      const Nodes heights =
          whole ? Nodes(panel->at_nodes.data()) : ValueOn<Nodes>(*panel, mean + deviation * x);
      const Nodes terms = width * rule.weights * (-0.5 * x.square()).exp() * heights;
      sums[0] += terms.sum();
      sums[1] += (terms * x).sum();
      sums[2] += (terms * (x.square() - 1)).sum();
      sums[3] += (terms * x * (x.square() - 3)).sum();
    }
  }
  return sums;
}

}  // namespace replicurve
