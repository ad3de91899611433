// The masses of the kernels that have a formula with only positive terms: polynomials in u, and
// the RBF kernel. On the hypercube its eigenvalues go as tanh(1 / L^2)^j, on Gaussian inputs as a
// geometric series, and on the sphere as the Bessel functions I_(j + D/2 - 1)(D / L^2).

#include "model/kernels/degree_masses.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/numbers.h"
#include "base/refuse.h"

namespace replicurve {
namespace {

// Degrees are listed until their eigenvalue is this small, or there are this many.
constexpr long double kSmallestListed = 1e-190L;
constexpr int kMostDegrees = 200000;

// Multiplying by u moves each degree's mass to its two neighbours, so Horner's rule applies.
DegreeMasses OfSeries(const std::vector<double>& coefficients, const Harmonics& harmonics) {
  std::vector<long double> masses;
  for (std::size_t k = coefficients.size(); k-- > 0;) {
    std::vector<long double> next(masses.size() + 1);
    for (int j = 0; j < std::ssize(masses); ++j) {
      const auto down = harmonics.Down<long double>(j);
      next[j + 1] += (1 - down) * masses[j];
      if (j > 0) next[j - 1] += down * masses[j];
    }
    next[0] += coefficients[k];
    if (!harmonics.Has(static_cast<int>(masses.size()))) next.pop_back();
    masses = std::move(next);
  }
  return {.listed = masses};
}

// Of a kernel with trace 1, from the ratios of successive eigenvalues up to degree `last`.
DegreeMasses FromRatios(const std::function<long double(int)>& ratio, int last,
                        const Harmonics& harmonics) {
  std::vector<long double> masses = {1};
  long double total = 1;
  for (int j = 0; j < last; ++j) {
    masses.push_back(masses.back() * ratio(j) * harmonics.Growth(j));
    total += masses.back();
    if (std::isinf(total) || masses.back() < 1e-30L * kSmallestListed * total) break;
  }
  DegreeMasses result;
  long double modes = 1;
  for (int j = 0; j < std::ssize(masses); modes *= harmonics.Growth(j++)) {
    const long double mass = masses[j] / total;
    if (result.unresolved == 0 && mass / modes > kSmallestListed) {
      result.listed.push_back(mass);
    } else {
      result.unresolved += mass;
    }
  }
  if (std::isinf(total) || result.listed.empty())
    Refuse("the length scale is so short that the kernel is zero between any two inputs");
  return result;
}

DegreeMasses OfRbf(double length_scale, const Harmonics& harmonics) {
  const long double precision = 1 / Square(length_scale);
  const int dimension = harmonics.dimension;
  if (harmonics.domain == Domain::kHypercube) {  // A product over the coordinates.
    return FromRatios([&](int /*degree*/) { return std::tanh(precision); }, dimension, harmonics);
  }
  if (harmonics.domain == Domain::kGaussian) {
    const long double ratio = precision / (0.5L + precision + 2 * GaussianRbfWidth(length_scale));
    if (dimension * ratio / (1 - ratio) + 500 / (1 - ratio) > kMostDegrees)
      Refuse("the length scale {} needs too many degrees", length_scale);
    return FromRatios([ratio](int /*degree*/) { return ratio; }, kMostDegrees, harmonics);
  }
  // The recurrence for the ratios of the Bessel functions is stable from high degrees downwards.
  const long double beta = dimension * precision;
  const long double reach =
      200 + 40 * std::sqrt(beta) + std::min(2 * beta, std::sqrt(2 * beta * dimension));
  if (reach > kMostDegrees) Refuse("the length scale {} needs too many degrees", length_scale);
  std::vector<long double> ratios(static_cast<std::size_t>(reach) + 1);
  for (std::size_t j = ratios.size() - 1; j-- > 0;)
    ratios[j] = 1 / ((dimension + 2.0L * j) / beta + ratios[j + 1]);
  return FromRatios([&](int degree) { return ratios[degree]; }, static_cast<int>(reach), harmonics);
}

}  // namespace

double GaussianRbfWidth(double length_scale) { return std::sqrt(1 + 4 / Square(length_scale)) / 4; }

long double PowerLawTail::Envelope(double degree) const {
  const long double laplacian = degree * (degree + dimension - 2.0L);
  long double power = laplacian * std::sqrt(laplacian);
  for (int i = 1; i < nu; ++i) power *= laplacian;
  return (degree + dimension / 2.0L - 1) / power;
}

long double PowerLawTail::At(double degree, int parity) const {
  const long double inverse = 1 / (degree * (degree + dimension - 2.0L));
  long double series = 0;
  for (int i = kTerms; i-- > 0;)
    series = differences[parity][i] + (inverse - nodes[parity][i]) * series;
  return Envelope(degree) * std::max(series, 0.0L);
}

DegreeMasses MassesOf(const Kernel& kernel, const Harmonics& harmonics) {
  if (kernel.kind == Kernel::Kind::kSeries) return OfSeries(kernel.coefficients, harmonics);
  if (kernel.kind == Kernel::Kind::kRbf) return OfRbf(kernel.length_scale, harmonics);
  return ProjectedMasses(kernel, harmonics);
}

}  // namespace replicurve
