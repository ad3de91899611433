#include "model/features/smooth_series.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/gsl.h"

namespace replicurve {
namespace {

constexpr std::size_t kEndTerms = 9;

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

}  // namespace

double SmoothSeries::Junction() const { return std::ceil(400 * steepness); }

void SmoothSeries::AddEndTerms(double end, double inwards,
                               const std::function<void(const Level&)>& add) const {
  static constexpr auto kWeights = GregoryWeights();
  for (std::size_t j = 0; j < kEndTerms; ++j)
    add(at(end + inwards * static_cast<double>(j), kWeights[j]));
}

// Gauss-Legendre quadrature in ln k, on panels that are narrower than a band of the compressor.
void SmoothSeries::AddIntegral(double from, double to,
                               const std::function<void(const Level&)>& add) const {
  static const std::vector<QuadratureNode> rule = GaussLegendre(12);
  constexpr double kPanelWidth = 2;
  const double ratio = std::exp(kPanelWidth / steepness);
  for (double start = from; start < to;) {
    const double stop = std::min(start * ratio, to);
    const double width = std::log(stop / start);
    for (const auto& [position, weight] : rule) {
      const double k = start * std::exp(position * width);
      add(at(k, weight * width * k));
    }
    start = stop;
  }
}

}  // namespace replicurve
