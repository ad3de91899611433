// The masses of any kernel, by projection on the polynomials of harmonics.h:
//
//   mass_j = N_j E k(u) P_j(u),
//
// where u is the cosine between two random inputs.
//
// The polynomial has the size 1 / sqrt(N_j), so a rounding error epsilon becomes epsilon sqrt(N_j)
// in the mass. With 34 digits that leaves ten up to N_j = 1e32, beyond any training set. In few
// dimensions that would take too many degrees, and the masses' asymptotic series takes over.

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/gsl.h"
#include "base/refuse.h"
#include "model/kernels/degree_masses.h"
#include "model/kernels/function.h"

namespace replicurve {
namespace {

constexpr long double kMostModes = 1e30L;
constexpr long double kNoise = 1e-30L;  // Times the trace and sqrt(N_j).
constexpr long double kAccuracy = 1e-11L;
constexpr int kFirstDegrees = 64;
constexpr int kMostProjected = 4096;

// The rule covers this many standard deviations of u, since the polynomials grow in the tails.
constexpr double kReach = 16;

struct Node {
  Quad cosine;
  Quad weight;
};

// Gauss-Legendre on [0, 1], polished by Newton's method; `cosine` holds the position.
const std::vector<Node>& PanelRule() {
  static const auto rule = [] {
    constexpr int kPanelOrder = 30;
    std::vector<Node> nodes;
    for (const QuadratureNode& rough : GaussLegendre(kPanelOrder)) {
      Quad x = 2 * rough.position - 1;
      Quad slope = 0;
      for (int step = 0; step < 3; ++step) {
        Quad previous = 1;
        Quad current = x;
        for (int n = 2; n <= kPanelOrder; ++n)
          previous = std::exchange(current, ((2 * n - 1) * x * current - (n - 1) * previous) / n);
        slope = kPanelOrder * (x * current - previous) / (x * x - 1);
        x -= current / slope;
      }
      nodes.push_back({(x + 1) / 2, 1 / ((1 - x * x) * slope * slope)});
    }
    return nodes;
  }();
  return rule;
}

// The nodes with u >= 0. The kernels here are analytic in the angle, though not in its cosine;
// `sharpness` is the inverse of the scale on which they change near an angle of 0.
std::vector<Node> SphereNodes(int dimension, int degrees, double sharpness) {
  constexpr double kPhasePerPanel = 22;
  const Quad right_angle = kPi<Quad> / 2;
  const double frequency = degrees + 9 * std::sqrt(dimension - 2) + 8;
  const double reach = (kReach + 2 * std::sqrt(degrees)) / std::sqrt(dimension);
  std::vector<Node> nodes;
  for (Quad start = std::max<Quad>(right_angle - reach, 0); start < right_angle;) {
    const Quad stop =
        std::min({start + kPhasePerPanel / frequency, 2 * start + 4 / sharpness, right_angle});
    for (const auto& [position, weight] : PanelRule()) {
      const Quad angle = start + position * (stop - start);
      nodes.push_back(
          {Cos(angle), weight * (stop - start) * Exp((dimension - 2) * Log(Sin(angle)))});
    }
    start = stop;
  }
  return nodes;
}

// The binomial law of u, for u >= 0. Where it is wide, every few terms give the same sums as all.
std::vector<Node> HypercubeNodes(int dimension, int degrees) {
  const double reach = (kReach + 2 * std::sqrt(degrees)) * std::sqrt(dimension);
  const int stride = dimension % 2 == 0 ? std::max(static_cast<int>(std::sqrt(dimension) / 8), 1)
                                        : 2 * static_cast<int>(std::sqrt(dimension) / 16) + 1;
  std::vector<Node> nodes;
  Quad weight = 1;
  for (int sum = dimension % 2; sum <= dimension && sum <= reach; sum += 2) {
    if (sum % (2 * stride) == stride * (dimension % 2))
      nodes.push_back({Quad(sum) / dimension, sum == 0 ? weight / 2 : weight});
    weight *= Quad(dimension - sum) / (dimension + sum + 2);
  }
  return nodes;
}

// E k P_j for j up to `degrees`. If `mirrored`, also for the other degrees of the hypercube, by
// P_(D-j) = +-P_j.
std::vector<Quad> Eigenvalues(const Kernel& kernel, const Harmonics& harmonics, int degrees,
                              bool mirrored) {
  const int dimension = harmonics.dimension;
  const double sharpness = kernel.kind == Kernel::Kind::kMatern
                               ? std::sqrt(2 * kernel.smoothness * dimension) / kernel.length_scale
                               : 2.0 * kernel.depth;
  const std::vector<Node> nodes = harmonics.domain == Domain::kSphere
                                      ? SphereNodes(dimension, degrees, sharpness)
                                      : HypercubeNodes(dimension, degrees);
  std::vector<std::array<Quad, 2>> recurrence;  // P_(j+1) = a u P_j - b P_(j-1)
  for (int j = 0; j < degrees; ++j) {
    const Quad down = harmonics.Down<Quad>(j);
    recurrence.push_back({1 / (1 - down), down / (1 - down)});
  }
  Quad total = 0;
  std::vector<Quad> sums((mirrored ? dimension : degrees) + 1);
  for (const auto& [u, weight] : nodes) {
    const Quad at_u = weight * KernelAt(kernel, dimension, u);
    const Quad at_minus_u = weight * KernelAt(kernel, dimension, -u);
    const std::array by_parity = {at_u + at_minus_u, at_u - at_minus_u};
    const int flips = static_cast<int>(std::lround(static_cast<double>((1 - u) * dimension / 2)));
    total += 2 * weight;
    Quad previous = 0;
    Quad current = 1;
    for (int j = 0; j <= degrees; ++j) {
      sums[j] += by_parity[j % 2] * current;
      if (mirrored && dimension - j > degrees)
        sums[dimension - j] += (flips % 2 == 0 ? 1 : -1) * by_parity[(dimension - j) % 2] * current;
      if (j < degrees)
        previous =
            std::exchange(current, recurrence[j][0] * u * current - recurrence[j][1] * previous);
    }
  }
  for (Quad& sum : sums) sum /= total;
  return sums;
}

// The nu of PowerLawTail; none for an analytic kernel, whose masses fall geometrically.
std::optional<double> Singularity(const Kernel& kernel) {
  if (kernel.kind == Kernel::Kind::kMatern) return kernel.smoothness;
  if (kernel.activation == Activation::kSign) return 0.5;
  if (kernel.activation != Activation::kRelu) return {};
  return kernel.kind == Kernel::Kind::kNtk ? 0.5 : 1.5;
}

// Interpolates the upper half of the degrees. The fit is rejected unless it predicts a lower one.
std::optional<PowerLawTail> FitTail(const std::vector<long double>& masses, int dimension,
                                    double nu) {
  PowerLawTail tail{dimension, nu};
  const int last = static_cast<int>(masses.size()) - 1;
  const int stride = 2 * (last / (4 * PowerLawTail::kTerms));
  if (stride == 0) return {};
  for (const int top : {last, last - 1}) {
    auto& nodes = tail.nodes[top % 2];
    auto& differences = tail.differences[top % 2];
    for (int i = 0; i < PowerLawTail::kTerms; ++i) {
      const int degree = top - i * stride;
      nodes[i] = 1 / (degree * (degree + dimension - 2.0L));
      differences[i] = masses[degree] / tail.Envelope(degree);
      for (int k = 0; k < i; ++k)
        differences[i] = (differences[i] - differences[k]) / (nodes[i] - nodes[k]);
    }
    const int check = top - PowerLawTail::kTerms * stride;
    if (std::abs(tail.At(check, top % 2) - masses[check]) >
        kAccuracy * (masses[check] + masses[check + 1]))
      return {};
  }
  return tail;
}

}  // namespace

DegreeMasses ProjectedMasses(const Kernel& kernel, const Harmonics& harmonics) {
  const int dimension = harmonics.dimension;
  const bool sphere = harmonics.domain == Domain::kSphere;
  const std::optional<double> nu = Singularity(kernel);
  const Quad trace = KernelAt(kernel, dimension, Quad(1));
  for (int most = sphere ? kFirstDegrees : dimension / 2; most <= kMostProjected || !sphere;
       most *= 2) {
    std::vector<long double> modes = {1};
    while (std::ssize(modes) <= most && modes.back() < kMostModes)
      modes.push_back(modes.back() * harmonics.Growth(static_cast<int>(modes.size()) - 1));
    const bool enough = modes.back() >= kMostModes;
    const bool all_degrees = !sphere && !enough;
    const std::vector<Quad> eigenvalues =
        Eigenvalues(kernel, harmonics, static_cast<int>(modes.size()) - 1, all_degrees);

    DegreeMasses masses;
    Quad rest = trace;
    Quad count = 1;
    int lost = 0;  // Successive degrees that are lost in rounding. Parity alone may empty one.
    for (int j = 0; j < std::ssize(eigenvalues) && lost < 3; ++j) {
      const auto mass = static_cast<long double>(count * eigenvalues[j]);
      const long double noise =
          kNoise * static_cast<long double>(trace) * std::sqrt(static_cast<long double>(count));
      lost = mass < 1e8 * noise && !all_degrees ? lost + 1 : 0;
      masses.listed.push_back(mass > noise ? mass : 0);
      rest -= count * eigenvalues[j];
      if (harmonics.Has(j + 1))
        count *= (1 - harmonics.Down<Quad>(j)) / harmonics.Down<Quad>(j + 1);
    }
    if (all_degrees) return masses;
    if (sphere && nu && !enough) masses.tail = FitTail(masses.listed, dimension, *nu);
    if (!masses.tail) masses.unresolved = std::max(static_cast<long double>(rest), kNoise);
    if (masses.tail || enough || lost == 3) return masses;
  }
  Refuse(
      "the kernel varies too sharply for its spectrum to be found; lengthen its scale, or lower "
      "its depth");
}

}  // namespace replicurve
