#include "model/spectral_nodes.h"

#include <algorithm>
#include <cmath>

namespace replicurve {
namespace {

using Groups = std::span<const SpectralNodes::Group>;

REPLICURVE_VECTORISED SpectralSums SumOver(Groups groups, double t) {
  Lanes modes_h{};
  Lanes modes_hh{};
  Lanes modes_hg{};
  Lanes modes_hhg{};
  Lanes power_h{};
  Lanes power_hh{};
  Lanes power_hg{};
  Lanes power_hhg{};
  Lanes power_g{};
  Lanes power_gg{};
  Lanes power_hgg{};
  for (const auto& [eigenvalue, multiplicity, power] : groups) {
    const Lanes inverse = 1 / (eigenvalue + t);
    const Lanes h = eigenvalue * inverse;
    const Lanes g = t * inverse;
    modes_h += multiplicity * h;
    modes_hh += multiplicity * h * h;
    modes_hg += multiplicity * h * g;
    modes_hhg += multiplicity * h * h * g;
    power_h += power * h;
    power_hh += power * h * h;
    power_hg += power * h * g;
    power_hhg += power * h * h * g;
    power_g += power * g;
    power_gg += power * g * g;
    power_hgg += power * g * g * h;
  }
  return {.modes_h = Total(modes_h),
          .modes_hh = Total(modes_hh),
          .modes_hg = Total(modes_hg),
          .modes_hhg = Total(modes_hhg),
          .power_h = Total(power_h),
          .power_hh = Total(power_hh),
          .power_hg = Total(power_hg),
          .power_hhg = Total(power_hhg),
          .power_g = Total(power_g),
          .power_gg = Total(power_gg),
          .power_hgg = Total(power_hgg)};
}

REPLICURVE_VECTORISED SplitDimension SplitOver(Groups above, Groups below, double t) {
  Lanes lost{};
  Lanes lost_rate{};
  for (const auto& group : above) {
    const Lanes inverse = 1 / (group.eigenvalue + t);
    const Lanes missed = group.multiplicity * (t * inverse);
    lost += missed;
    lost_rate += missed * (group.eigenvalue * inverse);
  }
  Lanes gained{};
  Lanes gained_rate{};
  for (const auto& group : below) {
    const Lanes inverse = 1 / (group.eigenvalue + t);
    const Lanes learned = group.multiplicity * (group.eigenvalue * inverse);
    gained += learned;
    gained_rate += learned * (t * inverse);
  }
  return {.gained = Total(gained),
          .lost = Total(lost),
          .gained_rate = Total(gained_rate),
          .lost_rate = Total(lost_rate)};
}

}  // namespace

SpectralNodes::SpectralNodes(std::span<const Band> bands, double rank) {
  double modes_above = 0;
  for (const Band& band : bands) {
    edges_.push_back({.centre = band.centre, .group = groups_.size(), .modes_above = modes_above});
    modes_above += band.modes;
    for (std::size_t i = 0; i < band.nodes.size(); ++i) {
      // Spare lanes hold a harmless eigenvalue and no weight.
      if (i % kLanes == 0) groups_.push_back({Lanes{} + band.centre, Lanes{}, Lanes{}});
      groups_.back().eigenvalue[i % kLanes] = band.nodes[i].eigenvalue;
      groups_.back().multiplicity[i % kLanes] = band.nodes[i].multiplicity;
      groups_.back().power[i % kLanes] = band.nodes[i].power;
    }
  }
  edges_.push_back({.group = groups_.size(), .modes_above = rank});

  for (std::size_t index = bands.size(); index-- > 0;) {
    Edge& edge = edges_[index];
    edge.trace_below = edges_[index + 1].trace_below;
    edge.power_below = edges_[index + 1].power_below;
    edge.power_eigenvalue_below = edges_[index + 1].power_eigenvalue_below;
    for (const Level& node : bands[index].nodes) {
      edge.trace_below += node.multiplicity * node.eigenvalue;
      edge.power_below += node.power;
      edge.power_eigenvalue_below += node.power * (node.eigenvalue / bands.front().centre);
    }
  }
}

const SpectralNodes::Edge& SpectralNodes::EdgeAt(double eigenvalue) const {
  return *std::ranges::partition_point(
      edges_, [eigenvalue](const Edge& edge) { return edge.centre > eigenvalue; });
}

const SpectralNodes::Edge& SpectralNodes::EdgeFarBelow(double t) const {
  return EdgeAt(kFarBelow * std::min(t, edges_.front().centre));
}

SpectralSums SpectralNodes::Sums(double t) const {
  const Edge& far = EdgeFarBelow(t);
  SpectralSums sums = SumOver(Groups(groups_).first(far.group), t);
  sums.modes_h += far.trace_below / t;
  sums.modes_hg += far.trace_below / t;
  sums.power_g += far.power_below;
  sums.power_gg += far.power_below;
  const double far_power_h = far.power_eigenvalue_below * (edges_.front().centre / t);
  sums.power_h += far_power_h;
  sums.power_hg += far_power_h;
  sums.power_hgg += far_power_h;
  return sums;
}

SplitDimension SpectralNodes::Dimension(double t) const {
  const Edge& split = EdgeAt(t);
  const Edge& far = EdgeFarBelow(t);
  const Groups near = Groups(groups_).first(far.group);
  SplitDimension dimension = SplitOver(near.first(split.group), near.subspan(split.group), t);
  dimension.whole = split.modes_above;
  dimension.gained += far.trace_below / t;
  dimension.gained_rate += far.trace_below / t;
  return dimension;
}

double SpectralNodes::LogDeterminant(double t) const {
  const Edge& far = EdgeFarBelow(t);
  double sum = far.trace_below / t;
  for (const Group& group : Groups(groups_).first(far.group)) {
    for (std::size_t i = 0; i < kLanes; ++i)
      sum += group.multiplicity[i] * std::log1p(group.eigenvalue[i] / t);
  }
  return sum;
}

}  // namespace replicurve
