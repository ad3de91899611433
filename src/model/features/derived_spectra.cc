// Spectra that are made from the levels of another.

#include <cmath>
#include <limits>
#include <utility>

#include "base/numbers.h"
#include "base/refuse.h"
#include "model/features/spectrum_contents.h"

namespace replicurve {

Spectrum Spectrum::ClassMean(double separation) const {
  if (unlearnable() > 0 || signal() == 0) {
    Refuse(
        "a mixture's mean lies along the teacher, so all of its power must be on positive "
        "eigenvalues");
  }
  if (!contents_->decays && !listed())
    Refuse("no theory here covers a mixture on a kernel or on random features");
  if (std::isinf(level_count())) {
    const auto [eigenvalue_decay, power_decay] = *contents_->decays;
    if (power_decay - 2 * eigenvalue_decay <= 1) {
      Refuse(
          "a mixture on an infinite power law needs B > 2A + 1, or its classes are infinitely far "
          "apart; give --modes");
    }
    return PowerLaw(eigenvalue_decay, power_decay - 2 * eigenvalue_decay)
        .WithSignal(Square(separation));
  }
  // The new power mu_k^2 / eta_k is in proportion to power / eta^2, which may overflow a double.
  const auto weight = [](const Level& level) {
    return level.power > 0
               ? static_cast<long double>(level.power) / level.eigenvalue / level.eigenvalue
               : 0;
  };
  std::vector<Level> levels = Levels(std::numeric_limits<std::size_t>::max());
  long double total = 0;
  for (const Level& level : levels) total += weight(level);
  for (Level& level : levels) level.power = static_cast<double>(weight(level) / total);
  return Spectrum(std::move(levels)).WithSignal(Square(separation));
}

Spectrum Spectrum::TeacherAsPrior() const {
  constexpr std::size_t kMostTerms = 1000;
  if (contents_->decays) {
    const double power_decay = contents_->decays->second;
    return PowerLaw(power_decay, power_decay, level_count()).WithSignal(signal());
  }
  if (std::isinf(level_count()) && TailAfter(kMostTerms).power > 0)
    Refuse("the Bayes-optimal student on a kernel needs a target of finite degree");
  std::vector<Level> levels =
      Levels(std::isinf(level_count()) ? kMostTerms : std::numeric_limits<std::size_t>::max());
  for (Level& level : levels)
    level.eigenvalue = level.eigenvalue > 0 ? level.power / level.multiplicity : 0;
  return Spectrum(std::move(levels));
}

std::vector<Level> Spectrum::Contents::NodesOf(const Spectrum& spectrum, double t) {
  std::vector<Level> nodes = Of(spectrum).measure->Nodes(t);
  for (Level& node : nodes) node.power *= spectrum.power_scale_;
  return nodes;
}

}  // namespace replicurve
