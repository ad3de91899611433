// The spectrum eta_k = k^-A, p_k = k^-B. Its leading modes are listed, and the others are summed by
// Gregory's formula (smooth_series.h), so the cost does not depend on the number of modes.

#include <algorithm>
#include <cmath>

#include "base/gsl.h"
#include "base/numbers.h"
#include "base/refuse.h"
#include "model/features/smooth_series.h"
#include "model/features/spectrum_contents.h"

namespace replicurve {
namespace {

// An infinite spectrum is resolved down to this eigenvalue, and enters through its totals below.
constexpr double kLastEigenvalue = 1e-280;

struct Exponents {
  double eigenvalue_decay;
  double power_decay;

  // k^-B alone would underflow before its product with a large weight does.
  [[nodiscard]] Level Mode(double k, double weight = 1) const {
    const double power =
        weight == 1 ? std::pow(k, -power_decay) : weight / k * std::pow(k, 1 - power_decay);
    return {std::pow(k, -eigenvalue_decay), power, weight};
  }

  [[nodiscard]] Tail TailAfter(std::size_t levels) const {
    const auto sum = [levels](double decay) {
      return HurwitzZeta(decay, static_cast<double>(levels + 1));
    };
    return {sum(eigenvalue_decay), sum(power_decay),
            sum(2 * eigenvalue_decay) / sum(eigenvalue_decay),
            sum(eigenvalue_decay + power_decay) / sum(power_decay)};
  }
};

// One level with the trace and the power of the integral from k to infinity.
Level Remainder(const Exponents& law, double k) {
  return {std::pow(k, -law.eigenvalue_decay),
          std::pow(k, 1 - law.power_decay) / (law.power_decay - 1), k / (law.eigenvalue_decay - 1)};
}

// All the modes but the first `skipped`.
std::vector<Band> Compress(const Exponents& law, double modes, double skipped = 0) {
  Compressor compressor;
  const auto add = [&compressor](const Level& level) { compressor.Add(level); };
  const SmoothSeries series{[&law](double k, double weight) { return law.Mode(k, weight); },
                            std::max({law.eigenvalue_decay, law.power_decay / 2, 1.0})};
  const double junction = std::max(series.Junction(), skipped + 1);
  const double listed = modes < junction + series.Junction() ? modes : junction - 1;
  for (int k = static_cast<int>(skipped) + 1; k <= listed; ++k) compressor.Add(law.Mode(k));
  if (listed < modes) {
    const double last =
        std::isfinite(modes) ? modes : std::pow(kLastEigenvalue, -1 / law.eigenvalue_decay);
    series.AddEndTerms(junction, +1, add);
    series.AddIntegral(junction, last, add);
    if (std::isfinite(modes)) {
      series.AddEndTerms(last, -1, add);
    } else {
      compressor.Add(Remainder(law, last));
    }
  }
  return compressor.Finish();
}

void CheckDecay(double decay, std::string_view of, std::string_view total, double modes) {
  if (!(decay >= 0 && decay <= Spectrum::kLargestDecay)) {
    Refuse("a power law's {} exponent must be from 0 to {}, not {}", of, Spectrum::kLargestDecay,
           decay);
  }
  if (decay <= 1 && std::isinf(modes)) {
    Refuse("with {} exponent {}, {} is infinite: use an exponent above 1, or give --modes", of,
           decay, total);
  }
}

}  // namespace

Spectrum Spectrum::PowerLaw(double eigenvalue_decay, double power_decay, double modes) {
  if (modes != kInfinite && !(IsWhole(modes) && modes >= 1 && modes <= kMostModes)) {
    Refuse("the number of modes must be a whole number from 1 to {:g}, not {}", kMostModes, modes);
  }
  CheckDecay(eigenvalue_decay, "eigenvalue", "the trace", modes);
  CheckDecay(power_decay, "power", "the target's power", modes);
  const Exponents law{eigenvalue_decay, power_decay};

  auto contents = std::make_shared<Contents>();
  contents->decays = {eigenvalue_decay, power_decay};
  contents->rank = modes;
  contents->SetNodes(Compress(law, modes));
  contents->largest_eigenvalue = 1;
  contents->smallest_eigenvalue = law.Mode(modes).eigenvalue;
  contents->level_count = modes;
  contents->leading_levels = [law](std::size_t count) {
    std::vector<Level> levels(count);
    for (std::size_t k = 0; k < count; ++k) levels[k] = law.Mode(static_cast<double>(k + 1));
    return levels;
  };
  contents->bands_after = [law, modes](double levels) { return Compress(law, modes, levels); };
  if (std::isinf(modes)) {
    contents->finest_resolution = 16 * kLastEigenvalue / SpectralNodes::kFarBelow;
    contents->tail_after = [law](std::size_t levels) { return law.TailAfter(levels); };
  }
  return Spectrum(std::move(contents));
}

}  // namespace replicurve
