// At t < 0 the summands have a pole at the eigenvalue -t. It is too near the band of the smallest
// eigenvalues for their compression to hold, so these sums run over the levels themselves.

#include "base/memory.h"
#include "base/refuse.h"
#include "model/features/spectrum_contents.h"

namespace replicurve {

SpectralSums Spectrum::Contents::SumsBelowZero(double t) const {
  constexpr double kMostLevels = 1e7;
  if (level_count == 0) return measure->Sums(t);  // Random features ask their inputs.
  if (-t >= smallest_eigenvalue)
    return {kNan, kNan, kNan, kNan, kNan, kNan, kNan, kNan, kNan, kNan, kNan};
  if (level_count > kMostLevels) {
    Refuse(
        "with more samples than modes, a negative ridge needs a spectrum of at most {:g} levels, "
        "not {:g}",
        kMostLevels, level_count);
  }
  std::unique_lock lock(uncompressing);
  if (!uncompressed) {
    RequireMemory(3 * sizeof(Level) * level_count, "the levels for a negative ridge");
    Band all{largest_eigenvalue, rank, leading_levels(static_cast<std::size_t>(level_count))};
    std::erase_if(all.nodes, [](const Level& level) { return level.eigenvalue == 0; });
    uncompressed = std::make_unique<const SpectralNodes>(std::span(&all, 1), rank);
  }
  lock.unlock();
  return uncompressed->Sums(t);
}

}  // namespace replicurve
