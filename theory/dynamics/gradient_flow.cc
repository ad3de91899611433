// Gradient flow, dw/ds = -(X X' w - X y + ridge w) / n, from w = 0 (docs/architectures.md).
//
// The Laplace transform of the weights is the ridge solution at the ridge n z, over z. Talbot's
// quadrature of the inverse transform turns the weights into a sum of such solutions.
//
// Its error is absolute. So where the flow has nearly converged, the contour moves left by the
// slowest rate, which takes the exponential decay out of the sum.

#include "theory/dynamics/gradient_flow.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "base/numbers.h"
#include "model/features/spectrum_contents.h"
#include "theory/dynamics/flow_errors.h"
#include "theory/numerics/scan.h"
#include "theory/ridge/resolution.h"
#include "theory/ridge/square_loss.h"

namespace replicurve {
namespace {

// The nodes on the upper half of the contour. With more, rounding would outweigh the gain.
constexpr std::size_t kNodes = 12;

// Bounds on the relative error: within the first no slower method is tried, and beyond the second
// there is no result. The true error is far smaller than its bound.
constexpr double kAccurateFlow = 1e-7;
constexpr double kUsableFlow = 1e-4;

struct ContourNode {
  std::complex<double> position;
  std::complex<double> weight;
};

// Talbot's contour with the parameters of Trefethen, Weideman and Schmelzer, at time 1.
const std::array<ContourNode, kNodes>& TalbotContour() {
  static const auto contour = [] {
    std::array<ContourNode, kNodes> nodes;
    for (std::size_t j = 0; j < kNodes; ++j) {
      const double angle = (static_cast<double>(j) + 0.5) * std::numbers::pi / kNodes;
      const double cotangent = 1 / std::tan(0.6407 * angle);
      const std::complex tangent(
          0.5017 * (cotangent - 0.6407 * angle * (1 + cotangent * cotangent)), 0.2645);
      const std::complex z =
          2.0 * kNodes * std::complex(0.5017 * angle * cotangent - 0.6122, 0.2645 * angle);
      nodes[j] = {z, std::exp(z) * tangent / std::complex(0.0, 1.0)};
    }
    return nodes;
  }();
  return contour;
}

// On the contour moved left by `shift` over the time. `hint` is a resolution near the first one's,
// or 0. Empty if a resolution is out of range.
std::vector<FlowTerm> TermsOf(const Spectrum& spectrum, const Problem& problem, double shift = 0,
                              std::complex<double> hint = 0) {
  const double n = problem.samples;
  const double decay = std::exp(-shift);
  std::vector<FlowTerm> terms;
  terms.reserve(kNodes + 1);
  for (const ContourNode& node : TalbotContour()) {
    const std::complex<double> position = node.position - shift;
    if (!terms.empty()) {  // 1 - gamma = dz / dt
      const FlowTerm& last = terms.back();
      hint = last.t + (position - last.position) /
                          (problem.time() * (last.residual_share + last.sums.modes_hg / n));
    }
    const std::complex<double> z = position / problem.time() + problem.ridge / n;
    const auto [t, sums] = SolveComplexResolution(spectrum, n, z, hint);
    if (std::isnan(t.real())) return {};
    terms.push_back({position, decay * node.weight / position, t, z / t, sums});
  }
  return terms;
}

// A moved contour misses the pole at the end of training, in whole or in part. That solution gets
// the weight that the others leave.
FlowTerm TermAtEnd(const Spectrum& spectrum, const Problem& problem, double t,
                   const std::vector<FlowTerm>& others) {
  double weight = 0.5;
  for (const FlowTerm& other : others) weight -= other.weight.real();
  const double unused = t > 0 ? problem.ridge / t : problem.samples - spectrum.rank();
  const SpectralSums sums = spectrum.Sums(t);
  return {0, weight, t, unused / problem.samples,
          ComplexSums{sums.modes_h, sums.modes_hg, sums.power_g, sums.power_hg}};
}

// The least positive eigenvalue of the sample covariance is -z at the resolution where
// z = t (1 - df1 / n) turns, which is where df2 = n. With fewer samples than modes that t is
// positive, and below the one at ridge 0.
double SampleEdgeBelowRank(const Spectrum& spectrum, double n) {
  const auto [status, ridgeless] = SolveResolution(spectrum, n, 0);
  if (status != Status::kOk) return 0;
  const auto spare = [&](double log_t) {
    const SplitDimension df1 = spectrum.Dimension(std::exp(log_t));
    return SamplesBeyond(df1, n) + df1.gained_rate + df1.lost_rate;
  };
  const double high = std::log(ridgeless);
  const double low = std::max(high - 50, std::log(spectrum.finest_resolution()));
  // From above, since `spare` cancels to rounding far below the root if some modes act as a ridge.
  const double root = FirstRoot(spare, high, low, -4);
  const double t = std::exp(std::isnan(root) ? low : root);
  return -t * SamplesBeyond(spectrum.Dimension(t), n) / n;
}

// With more samples it lies between 0 and minus the features' own least eigenvalue. Random features
// know that one only within a factor of 4; beyond it their sums are no longer real.
double SampleEdgeAboveRank(const Spectrum& spectrum, double n) {
  constexpr double kOffAxis = 1e-14;
  double edge = 0;
  double inside = 0;
  double outside = spectrum.smallest_eigenvalue() * (spectrum.level_count() == 0 ? 4 : 1);
  for (int step = 0; step < 30; ++step) {
    const double depth = (inside + outside) / 2;
    const ComplexSums sums = spectrum.Sums(std::complex(-depth, kOffAxis * depth));
    const bool before_turn = (sums.modes_h - sums.modes_hg).real() < n &&
                             std::abs(sums.modes_h.imag()) < 1e-5 * sums.modes_h.real();
    (before_turn ? inside : outside) = depth;
    if (before_turn) edge = depth * (1 - sums.modes_h.real() / n);
  }
  return edge;
}

// The slowest rate of the flow is at least the ridge per sample, and about t (1 - gamma)^2 / 4.
// Long after that the limit is exact.
bool HasConverged(const Spectrum& spectrum, const Problem& problem, const Solution& limit) {
  const double per_sample = problem.ridge / problem.samples;
  const double scale = limit.resolution > 0 ? limit.resolution : spectrum.smallest_eigenvalue();
  return problem.time() * std::max(per_sample, scale * Square(limit.replicon) / 100) > 40;
}

// One problem, by ever slower methods until its errors have their digits.
class FlowSolver {
 public:
  FlowSolver(const Spectrum& spectrum, const Problem& problem)
      : spectrum_(spectrum), problem_(problem) {
    Problem ridge_regression = problem;
    if (problem.time() == 0) ridge_regression.ridge = kInfinity;
    limit_ = SolveSquareLoss(spectrum, ridge_regression);
    at_limit_ = std::isinf(limit_.resolution) || HasConverged(spectrum, problem, limit_);
    if (!at_limit_) terms_ = TermsOf(spectrum, problem);
    if (!terms_.empty()) errors_ = ErrorsByDifferences(terms_, problem);
  }

  [[nodiscard]] double TestError() const {
    if (at_limit_) return limit_.test_mse;
    return std::max(errors_.excess.value, spectrum_.unlearnable()) + problem_.noise;
  }

  [[nodiscard]] Solution Solve() && {
    if (at_limit_) return limit_;
    if (terms_.empty()) return Solution(Status::kOutOfRange);
    if (!IsWithin(kAccurateFlow)) MoveContour();
    if (!IsWithin(kAccurateFlow)) SumByLevels();
    if (!IsWithin(kUsableFlow)) return Solution(Status::kOutOfRange);
    Solution solution(Status::kOk);
    solution.excess_mse = errors_.excess.value;
    solution.test_mse = solution.excess_mse + problem_.noise;
    solution.train_mse = errors_.train.value;
    // Stopping early learns about the same modes as this ridge.
    const double n = problem_.samples;
    const Solution like =
        SolveSquareLoss(spectrum_, {n, problem_.ridge + n / (2 * problem_.time())});
    solution.resolution = like.resolution;
    solution.replicon = like.replicon;
    solution.spare_samples = like.spare_samples;
    return solution;
  }

 private:
  [[nodiscard]] bool IsWithin(double share) const {
    return errors_.excess.IsWithin(share) && errors_.train.IsWithin(share);
  }

  void KeepBetter(const FlowErrors& other) {
    for (const auto which : {&FlowErrors::excess, &FlowErrors::train}) {
      if ((other.*which).error < (errors_.*which).error) errors_.*which = other.*which;
    }
  }

  void MoveContour() {
    const double n = problem_.samples;
    if (limit_.status != Status::kOk) return;
    double edge = 0;
    if (n < spectrum_.rank()) {
      edge = SampleEdgeBelowRank(spectrum_, n);
    } else if (problem_.time() * spectrum_.smallest_eigenvalue() > 0.1) {
      const std::optional<Spectrum> exact = Spectrum::Contents::ExactAtEdge(spectrum_);
      if (exact) edge = SampleEdgeAboveRank(spectrum_ = *exact, n);
    }
    const double shift = (edge + problem_.ridge / n) * problem_.time();
    if (!(shift > 1)) return;
    std::vector<FlowTerm> moved = TermsOf(spectrum_, problem_, shift, terms_.front().t);
    if (moved.empty()) return;
    moved.push_back(TermAtEnd(spectrum_, problem_, limit_.resolution, moved));
    terms_ = std::move(moved);
    KeepBetter(ErrorsByDifferences(terms_, problem_));
  }

  void SumByLevels() {
    double finest = kInfinity;
    for (const FlowTerm& term : terms_) finest = std::min(finest, std::abs(term.t));
    const std::vector<Level> levels = Spectrum::Contents::NodesOf(spectrum_, finest);
    if (!levels.empty())
      KeepBetter(ErrorsByLevels(terms_, problem_, levels, spectrum_.unlearnable()));
  }

  Spectrum spectrum_;
  const Problem& problem_;
  Solution limit_;  // At the end of training.
  bool at_limit_;
  std::vector<FlowTerm> terms_;
  FlowErrors errors_{{kNan}, {kNan}};
};

}  // namespace

Solution SolveGradientFlow(const Spectrum& spectrum, const Problem& problem) {
  return FlowSolver(spectrum, problem).Solve();
}

double FlowTestError(const Spectrum& spectrum, const Problem& problem) {
  return FlowSolver(spectrum, problem).TestError();
}

}  // namespace replicurve
