// The Laplace transform of the weights is the ridge solution at the ridge n z, over z. Errors are
// quadratic in the weights, so they are double inverse transforms. With t the resolution at z, and
// T = (noise + sum p g) / t, the test error of two ridge solutions together is
//
//   E(z, z') = -t t' (T - T') / (z - z'),
//
// which needs only sums at one t, and so holds for random features too.

#include "theory/gradient_flow.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "support/numbers.h"
#include "theory/resolution.h"
#include "theory/square_loss.h"

namespace replicurve {
namespace {

using Complex = std::complex<double>;

// Of the upper half of the contour. More would lose to rounding what they gain.
constexpr std::size_t kNodes = 12;

// Talbot's contour with the parameters of Trefethen, Weideman and Schmelzer, at time 1.
struct Contour {
  Contour() {
    for (std::size_t j = 0; j < kNodes; ++j) {
      const double angle = (static_cast<double>(j) + 0.5) * std::numbers::pi / kNodes;
      const double cotangent = 1 / std::tan(0.6407 * angle);
      const Complex tangent(0.5017 * (cotangent - 0.6407 * angle * (1 + cotangent * cotangent)),
                            0.2645);
      z[j] = 2.0 * kNodes * Complex(0.5017 * angle * cotangent - 0.6122, 0.2645 * angle);
      weight[j] = std::exp(z[j]) * tangent / (Complex(0, 1) * z[j]);
      z[j + kNodes] = std::conj(z[j]);
      weight[j + kNodes] = std::conj(weight[j]);
    }
    for (std::size_t j = 0; j < kNodes; ++j) {
      for (std::size_t l = 0; l < 2 * kNodes; ++l)
        inverse_gap[j][l] = j == l ? 0 : 1.0 / (z[j] - z[l]);
    }
  }

  std::array<Complex, 2 * kNodes> z;
  std::array<Complex, 2 * kNodes> weight;  // Includes the division by z.
  std::array<std::array<Complex, 2 * kNodes>, kNodes> inverse_gap;
};

struct Node {
  Complex t;
  Complex ratio;        // T
  Complex ratio_slope;  // dT / dz

  Complex residual;  // The ridge per sample: residuals are that over t times the errors.
};

Node Conjugate(const Node& node) {
  return {conj(node.t), conj(node.ratio), conj(node.ratio_slope), conj(node.residual)};
}

// The slowest rate of the flow is at least the ridge per sample, and about t (1 - gamma)^2 / 4.
// Long after that the differences of T would cancel, and the limit is exact instead.
bool HasConverged(const Spectrum& spectrum, const Problem& problem, const Solution& limit) {
  const double per_sample = problem.ridge / problem.samples;
  const double scale = limit.resolution > 0 ? limit.resolution : spectrum.smallest_eigenvalue();
  return problem.time * std::max(per_sample, scale * Square(limit.replicon) / 100) > 40;
}

}  // namespace

Solution SolveGradientFlow(const Spectrum& spectrum, const Problem& problem) {
  const double n = problem.samples;
  Problem ridge_regression = problem;
  if (problem.time == 0) ridge_regression.ridge = kInfinity;
  const Solution limit = SolveSquareLoss(spectrum, ridge_regression);
  if (std::isinf(limit.resolution) || HasConverged(spectrum, problem, limit)) return limit;

  static const Contour contour;
  std::array<Node, 2 * kNodes> nodes;
  Complex hint = 0;
  Complex spare;
  for (std::size_t j = 0; j < kNodes; ++j) {
    const Complex z = contour.z[j] / problem.time + problem.ridge / n;
    const auto [t, sums] = SolveComplexResolution(
        spectrum, n, z, j == 0 ? 0 : hint + (z - nodes[j - 1].residual) / spare);
    if (std::isnan(t.real())) return Solution(Status::kOutOfRange);
    spare = z / t + sums.modes_hg / n;  // 1 - gamma = dz / dt
    const Complex ratio = (problem.noise + sums.power_g) / t;
    nodes[j] = {t, ratio, (sums.power_hg / t - ratio) / (t * spare), z};
    nodes[j + kNodes] = Conjugate(nodes[j]);
    hint = t;
  }

  double test = 0;
  double train = 0;
  for (std::size_t j = 0; j < kNodes; ++j) {
    Complex for_test = 0;
    Complex for_train = 0;
    for (std::size_t l = 0; l < 2 * kNodes; ++l) {
      const Complex slope =
          j == l ? nodes[j].ratio_slope
                 : (nodes[j].ratio - nodes[l].ratio) * contour.inverse_gap[j][l] * problem.time;
      const Complex weighted = contour.weight[l] * slope;
      for_test += weighted * nodes[l].t;
      for_train += weighted * nodes[l].residual;
    }
    test -= 2 * (contour.weight[j] * nodes[j].t * for_test).real();
    train -= 2 * (contour.weight[j] * nodes[j].residual * for_train).real();
  }
  Solution solution(Status::kOk);
  solution.excess_mse = std::max(test - problem.noise, spectrum.unlearnable());
  solution.test_mse = solution.excess_mse + problem.noise;
  solution.train_mse = std::max(train, 0.0);
  solution.spare_samples =
      SolveSquareLoss(spectrum, {n, problem.ridge + n / (2 * problem.time)}).spare_samples;
  return solution;
}

}  // namespace replicurve
