// Compression assumes that the poles of a summand lie at negative eigenvalues. Where one comes near
// the spectrum itself, the levels around it are summed one by one.

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/features/spectrum_contents.h"

namespace replicurve {
namespace {

constexpr double kMostExactLevels = 2e6;

// Each gives the levels from about `least` up as a first band, and then the others compressed; or
// nothing if that fails.
std::vector<Band> SplitPowerLaw(const Spectrum::Contents& law, double least) {
  const double count = std::min(std::ceil(std::pow(least, -1 / law.decays->first)), law.rank);
  if (count > kMostExactLevels) return {};
  std::vector<Band> bands = law.bands_after(count);
  bands.insert(bands.begin(), {.nodes = law.leading_levels(static_cast<std::size_t>(count))});
  return bands;
}

std::vector<Band> SplitList(const Spectrum::Contents& list, double least) {
  double edge = list.interpolated_below;  // Of a band, since only whole ones can be replaced.
  while (edge > least) edge /= 16;
  std::vector<Level> leading =
      list.leading_levels(static_cast<std::size_t>(std::min(list.level_count, kMostExactLevels)));
  const auto is_below = [edge](const Level& level) { return level.eigenvalue < edge; };
  if (static_cast<double>(leading.size()) < list.level_count && !is_below(leading.back()))
    return {};
  std::erase_if(leading, [&](const Level& one) { return is_below(one) || one.eigenvalue == 0; });
  Compressor rest;
  for (const Level& node : list.measure->Nodes(list.finest_resolution)) {
    if (is_below(node)) rest.Add(node);
  }
  std::vector<Band> bands = rest.Finish();
  bands.insert(bands.begin(), {.nodes = std::move(leading)});
  return bands;
}

}  // namespace

std::optional<Spectrum> Spectrum::Contents::ExactAbove(const Spectrum& spectrum, double share) {
  const Contents& own = Of(spectrum);
  const auto with_same_signal = [&](Spectrum other) {
    other.power_scale_ = spectrum.power_scale_;
    return other;
  };
  if (own.layer) {
    const std::optional<Spectrum> inputs = ExactAbove(own.layer->inputs, share);
    if (!inputs) return {};
    if (inputs->contents_ == own.layer->inputs.contents_) return spectrum;
    return with_same_signal(own.layer->on(*inputs));
  }
  const double least = share * own.largest_eigenvalue;
  if (own.interpolated_below <= least) return spectrum;
  std::vector<Band> bands = own.decays ? SplitPowerLaw(own, least) : SplitList(own, least);
  if (bands.empty()) return {};
  bands.front().centre = std::max(own.largest_eigenvalue, bands.size() > 1 ? bands[1].centre : 0);
  for (const Level& level : bands.front().nodes) bands.front().modes += level.multiplicity;
  auto contents = std::make_shared<Contents>();
  contents->rank = own.rank;
  contents->unlearnable = own.unlearnable;
  contents->largest_eigenvalue = own.largest_eigenvalue;
  contents->smallest_eigenvalue = own.smallest_eigenvalue;
  contents->finest_resolution = own.finest_resolution;
  contents->SetNodes(bands);
  return with_same_signal(Spectrum(std::move(contents)));
}

std::optional<Spectrum> Spectrum::Contents::ExactAtEdge(const Spectrum& spectrum) {
  constexpr double kMostLevels = 100000;
  if (Of(spectrum).exact_at_edge) return spectrum;
  if (spectrum.level_count() == 0 || spectrum.level_count() > kMostLevels) return {};
  return ExactAbove(spectrum, 0);
}

}  // namespace replicurve
