#include "replicurve/spectrum.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/refuse.h"
#include "model/features/spectrum_contents.h"

namespace replicurve {
namespace {

SpectralSums WithPowerScaled(SpectralSums sums, double scale) {
  for (double* sum : {&sums.power_h, &sums.power_hh, &sums.power_hg, &sums.power_hhg, &sums.power_g,
                      &sums.power_gg, &sums.power_hgg})
    *sum *= scale;
  return sums;
}

}  // namespace

std::vector<std::size_t> OrderOf(std::span<const Level> levels) {
  std::vector<std::size_t> order(levels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(),
                    [levels](std::size_t i) { return kLevelKey(levels[i]); });
  return order;
}

void LevelTotals::Merge(const LevelTotals& other) {
  compressor.Merge(other.compressor);
  rank += other.rank;
  unlearnable += other.unlearnable;
  smallest_eigenvalue = std::min(smallest_eigenvalue, other.smallest_eigenvalue);
  largest_eigenvalue = std::max(largest_eigenvalue, other.largest_eigenvalue);
}

void Spectrum::Contents::SetNodes(std::span<const Band> bands) {
  auto nodes = std::make_unique<const SpectralNodes>(bands, rank);
  trace = nodes->trace();
  learnable = nodes->power();
  measure = std::move(nodes);
  exact_at_edge = !bands.back().interpolated;
  const auto first = std::ranges::find_if(bands, &Band::interpolated);
  interpolated_below = first == bands.end() ? 0 : 4 * first->centre;
}

void Spectrum::Contents::SetLevels(LevelTotals& totals) {
  rank = totals.rank;
  unlearnable = totals.unlearnable;
  smallest_eigenvalue = totals.smallest_eigenvalue;
  largest_eigenvalue = totals.largest_eigenvalue;
  SetNodes(totals.compressor.Finish());
}

Spectrum::Spectrum(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

Spectrum Spectrum::Isotropic(double dimension) {
  if (!IsWhole(dimension) || dimension < 1 || dimension > kMostModes) {
    Refuse("the dimension must be a whole number from 1 to {:g}, not {}", kMostModes, dimension);
  }
  return Spectrum(std::vector<Level>{{1 / dimension, 1, dimension}});
}

Spectrum Spectrum::WithSignal(double variance) const {
  if (!(variance >= 0 && variance <= kLargestTotal)) {
    Refuse("the teacher's variance must be from 0 to {:g}, not {}", kLargestTotal, variance);
  }
  Spectrum rescaled = *this;
  const double own_variance = contents_->learnable + contents_->unlearnable;
  rescaled.power_scale_ = variance == 0 ? 0 : variance / own_variance;
  if (!std::isfinite(rescaled.power_scale_)) {
    Refuse("a teacher of variance {} cannot be rescaled to {}", own_variance, variance);
  }
  return rescaled;
}

double Spectrum::rank() const { return contents_->rank; }
double Spectrum::trace() const { return contents_->trace; }
double Spectrum::signal() const { return power_scale_ * contents_->learnable + unlearnable(); }
double Spectrum::unlearnable() const { return power_scale_ * contents_->unlearnable; }
double Spectrum::largest_eigenvalue() const { return contents_->largest_eigenvalue; }
double Spectrum::smallest_eigenvalue() const { return contents_->smallest_eigenvalue; }
double Spectrum::finest_resolution() const { return contents_->finest_resolution; }
double Spectrum::level_count() const { return contents_->level_count; }
const std::vector<std::string>& Spectrum::notes() const { return contents_->notes; }

SpectralSums Spectrum::Sums(double t) const {
  if (t == 0) {
    const double learnable = power_scale_ * contents_->learnable;
    return {.modes_h = rank(),
            .modes_hh = rank(),
            .power_h = learnable,
            .power_hh = learnable,
            .power_g = unlearnable(),
            .power_gg = unlearnable()};
  }
  SpectralSums sums = WithPowerScaled(
      t < 0 ? contents_->SumsBelowZero(t) : contents_->measure->Sums(t), power_scale_);
  sums.power_g += unlearnable();
  sums.power_gg += unlearnable();
  return sums;
}

ComplexSums Spectrum::Sums(std::complex<double> t) const {
  const ComplexSums sums = contents_->measure->Sums(t);
  return {sums.modes_h, sums.modes_hg, power_scale_ * sums.power_g + unlearnable(),
          power_scale_ * sums.power_hg};
}

std::optional<SpectralSums> Spectrum::InputSums(double t) const {
  const std::optional<SpectralSums> sums = contents_->measure->InputSums(t);
  return sums ? std::optional(WithPowerScaled(*sums, power_scale_)) : sums;
}

SplitDimension Spectrum::Dimension(double t) const { return contents_->measure->Dimension(t); }

double Spectrum::LogDeterminant(double t) const { return contents_->measure->LogDeterminant(t); }

std::vector<Level> Spectrum::Levels(std::size_t most) const {
  if (level_count() == 0) Refuse("random features have no list of modes, which this needs");
  const double count = std::min(static_cast<double>(most), level_count());
  RequireMemory(count * sizeof(Level), fmt::format("a list of {} levels", count));
  std::vector<Level> levels = contents_->leading_levels(static_cast<std::size_t>(count));
  for (Level& level : levels) level.power *= power_scale_;
  return levels;
}

Tail Spectrum::TailAfter(std::size_t levels) const {
  if (!contents_->tail_after) Refuse("a finite spectrum has no tail");
  Tail tail = contents_->tail_after(levels);
  tail.power *= power_scale_;
  return tail;
}

}  // namespace replicurve
