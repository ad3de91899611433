// A power law's leading modes are listed. Gregory's formula turns the sum over the others into an
// integral and a few terms at each end,
//
//   sum_{k=a}^{b} f(k) = integral_a^b f + sum_j w_j [f(a + j) + f(b - j)],
//
// and the quadrature nodes of that are compressed like any other levels. So the cost does not
// depend on the number of modes.

#include <algorithm>
#include <array>
#include <cmath>

#include "model/spectrum_contents.h"
#include "support/gsl.h"
#include "support/numbers.h"
#include "support/refuse.h"

namespace replicurve {
namespace {

constexpr std::size_t kEndTerms = 9;

// An infinite spectrum is resolved down to this eigenvalue, and enters through its totals below.
constexpr double kLastEigenvalue = 1e-280;

// sum_j w_j f(j) = sum_m G_(m+1) Delta^m f(0), where x / ln(1 + x) = sum_m G_m x^m.
constexpr std::array<double, kEndTerms> GregoryWeights() {
  std::array<double, kEndTerms + 1> series{1};
  std::array<double, kEndTerms + 1> difference{1};  // The coefficients of Delta^m.
  std::array<double, kEndTerms> weights{};
  for (std::size_t m = 0; m < kEndTerms; ++m) {
    for (std::size_t i = 1; i <= m + 1; ++i) {
      series[m + 1] += (i % 2 == 1 ? 1 : -1) * series[m + 1 - i] / static_cast<double>(i + 1);
    }
    for (std::size_t j = 0; j <= m; ++j) weights[j] += series[m + 1] * difference[j];
    for (std::size_t j = m + 1; j > 0; --j) difference[j] = difference[j - 1] - difference[j];
    difference[0] = -difference[0];
  }
  return weights;
}

struct Law {
  double eigenvalue_decay;
  double power_decay;

  [[nodiscard]] Level Mode(double k, double weight = 1) const {
    return {std::pow(k, -eigenvalue_decay), weight * std::pow(k, -power_decay), weight};
  }

  // The summands vary on the scale k / steepness.
  [[nodiscard]] double Steepness() const {
    return std::max({eigenvalue_decay, power_decay / 2, 1.0});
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

void AddEndTerms(const Law& law, double end, double inwards, Compressor& compressor) {
  static constexpr auto kWeights = GregoryWeights();
  for (std::size_t j = 0; j < kEndTerms; ++j) {
    compressor.Add(law.Mode(end + inwards * static_cast<double>(j), kWeights[j]));
  }
}

// Panels in ln k, each narrower than a band.
void AddIntegral(const Law& law, double from, double to, Compressor& compressor) {
  static const std::vector<QuadratureNode> rule = GaussLegendre(12);
  constexpr double kPanelWidth = 2;
  const double ratio = std::exp(kPanelWidth / law.Steepness());
  for (double start = from; start < to;) {
    const double stop = std::min(start * ratio, to);
    const double width = std::log(stop / start);
    for (const auto& [position, weight] : rule) {
      const double k = start * std::exp(position * width);
      // k^-B alone would underflow before its product with the weight does.
      compressor.Add({std::pow(k, -law.eigenvalue_decay),
                      weight * width * std::pow(k, 1 - law.power_decay), weight * width * k});
    }
    start = stop;
  }
}

// One level with the trace and the power of the integral from k to infinity.
Level Remainder(const Law& law, double k) {
  return {std::pow(k, -law.eigenvalue_decay),
          std::pow(k, 1 - law.power_decay) / (law.power_decay - 1), k / (law.eigenvalue_decay - 1)};
}

std::vector<Band> Compress(const Law& law, double modes) {
  Compressor compressor;
  const double junction = std::ceil(400 * law.Steepness());
  const double listed = modes < 2 * junction ? modes : junction - 1;
  for (int k = 1; k <= listed; ++k) compressor.Add(law.Mode(k));
  if (listed < modes) {
    const double last =
        std::isfinite(modes) ? modes : std::pow(kLastEigenvalue, -1 / law.eigenvalue_decay);
    AddEndTerms(law, junction, +1, compressor);
    AddIntegral(law, junction, last, compressor);
    if (std::isfinite(modes)) {
      AddEndTerms(law, last, -1, compressor);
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
  const Law law{eigenvalue_decay, power_decay};

  auto contents = std::make_shared<Contents>();
  contents->nodes = SpectralNodes(Compress(law, modes), modes);
  contents->decays = {eigenvalue_decay, power_decay};
  contents->rank = modes;
  contents->largest_eigenvalue = 1;
  contents->smallest_eigenvalue = law.Mode(modes).eigenvalue;
  contents->level_count = modes;
  contents->leading_levels = [law](std::size_t count) {
    std::vector<Level> levels(count);
    for (std::size_t k = 0; k < count; ++k) levels[k] = law.Mode(static_cast<double>(k + 1));
    return levels;
  };
  if (std::isinf(modes)) {
    contents->finest_resolution = 16 * kLastEigenvalue / SpectralNodes::kFarBelow;
    contents->tail_after = [law](std::size_t levels) { return law.TailAfter(levels); };
  }
  return Spectrum(std::move(contents));
}

}  // namespace replicurve
