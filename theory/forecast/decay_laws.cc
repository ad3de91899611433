// The constants here were fitted to the tuning cases that docs/forecast.md lists.

#include "theory/forecast/decay_laws.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"

namespace replicurve {

double BiasLaw::Unlearned(double df1) const {
  const auto beyond = [this](double modes) {
    const double span = std::log(most_modes / modes);
    const double integral = decay == 1 ? span : -std::expm1((1 - decay) * span) / (decay - 1);
    return (1 - modes / most_modes) * std::pow(modes / start, 1 - decay) * integral;
  };
  return beyond(df1) / beyond(start);
}

double BiasLaw::Fall(double df1) const {
  return df1 <= start || share == 0 ? 0 : -std::log1p(share * (Unlearned(df1) - 1));
}

// The decay follows from the last two falls of the bias, and then the share from the last.
std::array<BiasLaw, 3> FitBiasLaws(const ScalarFunction& bias, double start, double most_modes) {
  constexpr double kSteepestDecay = 4;
  constexpr double kMostShare = 0.75;
  constexpr double kDoubtInDecay = 0.3;
  const double gentlest = std::isinf(most_modes) ? 1.05 : 0;  // The total power is finite.
  const double last_fall = std::fmax(bias(0.5) - bias(1), 0.0);
  const auto mismatch = [&](double decay) {
    const BiasLaw law{start, most_modes, decay};
    const double halfway = law.Unlearned(start / 2);
    return last_fall * (law.Unlearned(start / 4) - halfway) -
           (bias(0.25) - bias(0.5)) * (halfway - 1);
  };
  const double root = FindRoot(mismatch, gentlest, kSteepestDecay, 1e-9);
  const double decay = 1.15 * (!std::isnan(root)        ? root
                               : mismatch(gentlest) > 0 ? gentlest
                                                        : kSteepestDecay);
  const auto fit = [&](double change, double factor) {
    BiasLaw law{start, most_modes, std::max(decay + change, gentlest)};
    const auto share_since = [&](double part) {
      return std::fmax(bias(part) / bias(1) - 1, 0.0) / (law.Unlearned(part * start) - 1);
    };
    // The shorter stretch limits the share where the bias fell steeply and has since levelled off.
    law.share = factor * std::min({1.1 * share_since(0.5), 2 * share_since(0.8), kMostShare});
    return law;
  };
  return {fit(0, 1), fit(-kDoubtInDecay, 1.25), fit(kDoubtInDecay, 0.7)};
}

double CurveLaw::Fall(double growth) const {
  const double stretch = std::log(growth);
  return fading > 0 ? -exponent * std::expm1(-fading * stretch) / fading : exponent * stretch;
}

std::array<CurveLaw, 3> FitCurveLaws(const ScalarFunction& error) {
  constexpr double kFlat = 1e-4;
  const double near = std::fmax(std::log2(error(0.5) / error(1)), kFlat);
  const double far = std::fmax(std::log2(error(0.125) / error(0.5)) / 2, kFlat);

  // A measured exponent is noisy, and is drawn a third of the way towards a typical one. A curve
  // that is getting steeper goes on doing so for a while.
  constexpr double kTypicalExponent = 0.17;
  constexpr double kSteepening = 1.2;
  const double exponent = near * std::cbrt(kTypicalExponent / near) *
                          std::pow(std::clamp(near / far, 1.0, 2.0), kSteepening);

  // One that has flattened more than most do is nearing its floor.
  constexpr double kFading = 0.15;
  constexpr double kUsualBend = 0.45;
  const double extra = 0.75 * std::max(std::log(far / near) - kUsualBend, 0.0);
  return {{{exponent, kFading + extra},
           {1.1 * std::max(exponent, near), extra / 2},
           {0.7 * exponent, kFading + extra + 0.25}}};
}

}  // namespace replicurve
