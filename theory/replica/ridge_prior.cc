// With a ridge alone, each weight is h times what the data show of it:
//
//   m = gain sum p h,      q = gain^2 sum p h^2 + noise sum c h^2.

#include "base/numbers.h"
#include "theory/replica/prior.h"

namespace replicurve {

Weights RidgeWeights(const Spectrum& spectrum, const WeightEvidence& evidence) {
  const Jet& t = evidence.t;
  const Jet& gain = evidence.gain;
  const Jet& noise = evidence.noise;
  const SpectralSums sums = spectrum.Sums(t.a);
  const Jet log_t = t.a > 0 ? Lift(0, 1 / t.a, t) : Jet(0);  // Only its derivatives are used.
  const Jet power_h = Lift(sums.power_h, -sums.power_hg, log_t);
  const Jet power_hh = Lift(sums.power_hh, -2 * sums.power_hhg, log_t);
  const Jet power_g = Lift(sums.power_g, sums.power_hg, log_t);
  const Jet power_gg = Lift(sums.power_gg, 2 * sums.power_hgg, log_t);
  const Jet df2 = Lift(sums.modes_hh, -2 * sums.modes_hhg, log_t);
  const Jet variance = noise * df2;
  const double rho = spectrum.signal();

  const bool weak = sums.power_h < sums.power_g;

  // sum p (gain h - scale)^2, expanded in whichever of h and g is the smaller.
  const auto misfit = [&](const Jet& scale) {
    const Jet surplus = evidence.surplus + (evidence.multiple - scale);
    const Jet sum =
        weak ? gain * (gain * power_hh - 2.0 * scale * power_h) + Square(scale) * rho
             : gain * (gain * power_gg - 2.0 * surplus * power_g) + Square(surplus) * rho;
    return sum.a > 0 ? sum : Jet(0);
  };
  const Jet m = gain * power_h;
  return {.overlaps = {.m = m,
                       .q = gain * (gain * power_hh) + variance,
                       .excess = misfit(Jet(1)) + variance,
                       .orthogonal = misfit(rho > 0 ? m / rho : m) + variance},
          .drift = weak ? m - evidence.multiple * rho
                        : evidence.surplus * power_h - evidence.multiple * power_g,
          .df1 = Lift(sums.modes_h, -sums.modes_hg, log_t),
          .df2 = df2,
          .bias = misfit(Jet(1)),
          .penalty = (Square(gain.a) * sums.power_hg + noise.a * sums.modes_hg) / 2};
}

}  // namespace replicurve
