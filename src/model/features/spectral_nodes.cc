// The sums of Canatar, Bordelon and Pehlevan over levels of eigenvalue eta, multiplicity c and
// power p, such as df1 = sum c h and bias = sum p g^2, with h = eta / (eta + t) and g = 1 - h.

#include "model/features/spectral_nodes.h"

#include <algorithm>
#include <array>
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

// Eigenvalues are taken in units of |t|, and capped so that their squares cannot overflow. At the
// cap, h = 1 to rounding.
REPLICURVE_VECTORISED ComplexSums ComplexSumOver(Groups groups, std::complex<double> t) {
  struct Sum {
    Lanes real;
    Lanes imaginary;
  };
  std::array<Sum, 4> sums{};
  const double unit = 1 / std::abs(t);
  const double x = t.real() * unit;
  const double y = t.imag() * unit;
  for (const auto& [eigenvalue, multiplicity, power] : groups) {
    const Lanes eta = eigenvalue * unit < 1e150 ? eigenvalue * unit : Lanes{} + 1e150;
    const Lanes inverse = 1 / ((eta + x) * (eta + x) + y * y);
    const Lanes h = eta * (eta + x) * inverse;
    const Lanes g = (1 + eta * x) * inverse;
    const Lanes odd = eta * y * inverse;  // Im g = -Im h
    const Lanes hg_real = h * g + odd * odd;
    const Lanes hg_imaginary = odd * (h - g);
    sums[0].real += multiplicity * h;
    sums[0].imaginary -= multiplicity * odd;
    sums[1].real += multiplicity * hg_real;
    sums[1].imaginary += multiplicity * hg_imaginary;
    sums[2].real += power * g;
    sums[2].imaginary += power * odd;
    sums[3].real += power * hg_real;
    sums[3].imaginary += power * hg_imaginary;
  }
  const auto total = [&sums](std::size_t i) {
    return std::complex(Total(sums[i].real), Total(sums[i].imaginary));
  };
  return {total(0), total(1), total(2), total(3)};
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
  return EdgeAt(kFarBelow * std::fmin(std::abs(t), edges_.front().centre));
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

ComplexSums SpectralNodes::Sums(std::complex<double> t) const {
  const Edge& far = EdgeFarBelow(std::abs(t.real()) + std::abs(t.imag()));
  ComplexSums sums = ComplexSumOver(Groups(groups_).first(far.group), t);
  if (far.group == groups_.size()) return sums;
  const std::complex<double> inverse = 1.0 / t;
  sums.modes_h += far.trace_below * inverse;
  sums.modes_hg += far.trace_below * inverse;
  sums.power_g += far.power_below;
  sums.power_hg += far.power_eigenvalue_below * (edges_.front().centre * inverse);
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

std::vector<Level> SpectralNodes::Nodes(double t) const {
  const Edge& far = EdgeFarBelow(t);
  std::vector<Level> nodes;
  for (const Group& group : Groups(groups_).first(far.group)) {
    for (std::size_t i = 0; i < kLanes; ++i) {
      if (group.multiplicity[i] != 0 || group.power[i] != 0)
        nodes.push_back({group.eigenvalue[i], group.power[i], group.multiplicity[i]});
    }
  }
  if (far.group < groups_.size())
    nodes.push_back({far.centre, far.power_below, far.trace_below / far.centre});
  return nodes;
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
