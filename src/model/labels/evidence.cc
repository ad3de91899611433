#include "model/labels/evidence.h"

#include <algorithm>
#include <cmath>

#include "base/gsl.h"
#include "base/normal.h"
#include "model/formulas/kinks.h"

namespace replicurve {

std::array<double, 3> LabelEvidence::Smoothed(double mean, double variance,
                                              std::span<const NoiseComponent> noise) const {
  if (profile) {
    const std::array<double, 4> smoothed = SmoothedOver(*profile, mean, variance, noise);
    return {smoothed[0], smoothed[1], smoothed[2]};
  }
  const double precision = 1 / std::sqrt(variance + noise.front().variance);
  std::array<double, 3> sums{};
  for (const auto& [z, weight] : roots) {
    const double x = (z - mean) * precision;
    const double density = weight * precision * NormalDensity(x);
    sums[0] += density;
    sums[1] += density * x * precision;
    sums[2] += density * (x * x - 1) * Square(precision);
  }
  return sums;
}

LabelInverse::LabelInverse(Teacher teacher, double signal, std::vector<NoiseComponent> noise)
    : teacher_(std::move(teacher)), signal_(signal), noise_(std::move(noise)) {
  const LabelLaw& law = teacher_.law;
  if (law.classifies()) return;
  const double reach = 9 * std::sqrt(signal + VarianceOf(noise_));
  const auto slope = [&](double z) { return law.Slope(std::clamp(z, -reach, reach)); };
  std::vector<double> edges = SignChanges(slope, law.kinks());
  edges.insert(edges.end(), law.kinks().begin(), law.kinks().end());
  std::erase_if(edges, [reach](double z) { return std::abs(z) >= reach; });
  edges.insert(edges.end(), {-reach, reach});
  std::ranges::sort(edges);
  for (std::size_t i = 1; i < edges.size(); ++i) {
    const double low = edges[i - 1];
    const double high = edges[i];
    if (high - low < 1e-8 * reach) continue;
    const bool flat = slope(Inside(low, high, 1e-3)) == 0 && slope(Inside(low, high, 1e3)) == 0 &&
                      slope(Inside(low, high, 0.7)) == 0;
    branches_.push_back(
        {low, high, flat ? std::optional(law.Centre(Inside(low, high))) : std::nullopt});
  }
}

LabelEvidence LabelInverse::Of(double label, std::optional<double> known) const {
  const LabelLaw& law = teacher_.law;
  if (law.classifies()) return {.profile = ClassProfile(teacher_, label, signal_, noise_)};
  std::vector<double> edges(law.kinks().begin(), law.kinks().end());
  if (law.has_link() && !known && std::ranges::count(branches_, label, &Branch::level) > 0) {
    const auto is_there = [&](double z) {
      return law.Link(z) == label && law.Slope(z) == 0 ? 1.0 : 0.0;
    };
    return {.profile = ProfileOver(is_there, edges, signal_, noise_)};
  }
  LabelEvidence evidence;
  const auto add = [&](double z) {
    evidence.roots.push_back({z, 1 / std::max(std::abs(law.Slope(z)), 1e-100)});
  };
  if (known) add(*known);
  for (const auto& [low, high, level] : branches_) {
    edges.push_back(low);
    if (level || (known && *known >= low && *known <= high)) continue;
    const double root =
        FindRoot([&](double z) { return law.Centre(z) - label; }, Inside(low, high, 1e-14),
                 Inside(low, high, 1e14), 1e-15 * (high - low));
    if (std::isnan(root)) continue;
    add(root);
    edges.push_back(root);
  }
  if (law.has_link()) return evidence;
  return {.profile = ProfileOver([&](double z) { return law.Likelihood(label, z); }, edges, signal_,
                                 noise_, 1e-10)};
}

}  // namespace replicurve
