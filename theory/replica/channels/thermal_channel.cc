// At a temperature the displacement bends at places that depend on all the parameters, so the
// panels adapt. Since S = -dR / d omega, the change of R across a panel checks its rule for S.

#include <array>
#include <cmath>
#include <vector>

#include "base/numbers.h"
#include "theory/replica/channels/thermal_site.h"

namespace replicurve {

void RespondThermally(const Population& population, const Jet& v, double temperature,
                      Response& response) {
  const Loss& loss = population.loss;
  const FieldDensity& density = population.density;
  constexpr int kMostPanels = 600;
  constexpr double kTolerance = 1e-13;
  const double thermal_width = std::sqrt(temperature * v.a);
  std::vector<Feature> features(density.features().begin(), density.features().end());
  const Loss::Value at_zero = loss(0);
  features.push_back(Feature::Pole(v.a * at_zero.slope,
                                   2 * thermal_width * std::sqrt(1 + v.a * at_zero.curvature)));
  const auto site_at = [&](double omega) {
    Site site = ThermalSite(loss, omega, v, population.target, temperature);
    // So near an even loss's minimum R is lost in rounding, but one Gauss point integrates S for
    // it.
    if (loss.even() && Square(omega) < 1e-6 * (1 - site.shrinkage.a) * Square(thermal_width)) {
      site.displacement =
          -omega * ThermalSite(loss, omega / std::sqrt(3), v, 0, temperature).shrinkage;
    }
    return site;
  };

  std::vector<Site> sites;
  double start = density.low();
  double displacement = site_at(start).displacement.a;
  double longest = kInfinity;
  for (int panel = 0; panel < kMostPanels && start < density.high(); ++panel) {
    const double stop = EdgeAfter(features, start, std::min(start + longest, density.high()));
    const double next_displacement = site_at(stop).displacement.a;
    double mismatch = next_displacement - displacement;
    double mass = 0;
    sites.clear();
    for (const auto& [position, weight] : PanelRule()) {
      Site& site = sites.emplace_back(site_at(start + position * (stop - start)));
      site.weight = Jet(weight * (stop - start));
      mismatch += site.weight.a * site.shrinkage.a;
      mass += site.weight.a * density.DensityAt(site.omega.a);
    }
    // The smooth loss's own rounding enters the weights divided by the temperature.
    const double rounding = loss.pieces().empty() ? 1 + 0.01 * sites.front().loss / temperature : 1;
    const double size =
        std::abs(displacement) + std::abs(next_displacement) + thermal_width + (stop - start);
    if (std::abs(mismatch) * std::min(1.0, 1e6 * mass) > kTolerance * rounding * size) {
      longest = (stop - start) / 2;
      continue;
    }
    for (const Site& site : sites) Accumulate(density, site, response);
    longest = std::max(longest, 2 * (stop - start));
    start = stop;
    displacement = next_displacement;
  }
}

}  // namespace replicurve
