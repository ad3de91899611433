#pragma once

#include <array>

#include "base/gsl.h"

// How an error goes on falling past the end of a pilot (docs/forecast.md). Each fit takes the error
// as a function of x, where x = 1 is the pilot's end and x = 1/2 half its df1 or size. It gives a
// likely law, and then a hopeful and a wary one, which bound a 90% interval.
namespace replicurve {

// Of the bias at df1 = start, `share` lies in modes that are still to be learned, and the k-th mode
// has the power k^-decay.
struct BiasLaw {
  // (1 - df1 / most_modes) times the power beyond df1, which is exact for isotropic features. It is
  // 1 at the start.
  [[nodiscard]] double Unlearned(double df1) const;

  [[nodiscard]] double Fall(double df1) const;  // Of ln(bias).

  double start = 1;
  double most_modes = 2;
  double decay = 0;
  double share = 0;
};

[[nodiscard]] std::array<BiasLaw, 3> FitBiasLaws(const ScalarFunction& bias, double start,
                                                 double most_modes);

// The learning curve at the best ridge has the exponent `exponent` (n / N)^-fading.
struct CurveLaw {
  [[nodiscard]] double Fall(double growth) const;  // Of ln(error), as n grows by this factor.

  double exponent = 0;
  double fading = 1;
};

[[nodiscard]] std::array<CurveLaw, 3> FitCurveLaws(const ScalarFunction& error);

}  // namespace replicurve
