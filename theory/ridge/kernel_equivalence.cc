#include "theory/ridge/kernel_equivalence.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/numbers.h"
#include "model/kernels/activation.h"
#include "model/kernels/harmonics.h"
#include "model/labels/noise.h"
#include "theory/ridge/resolution.h"

namespace replicurve {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

// Beyond this estimate of the relative error, Gaussian equivalence fails. The estimate is an order
// of magnitude, and bench/equivalence.py checks it against real students.
constexpr double kMostError = 0.1;

// Nearer to the interpolation peak than this 1 - gamma, it is the finite size that limits the
// theory.
constexpr double kLeastStability = 0.1;

constexpr double kMostSensitivity = 36;  // -ln(epsilon), for a bias at the level of rounding.

constexpr int kLatitudes = 160;

// The law of the cosine between two random inputs.
struct Cosines {
  ArrayXd values;
  ArrayXd probabilities;
};

// Two corners of the hypercube differ in a binomial number of signs.
Cosines OnHypercube(int dimension) {
  Cosines cosines{ArrayXd::LinSpaced(dimension + 1, 1, -1), ArrayXd(dimension + 1)};
  cosines.probabilities(0) = std::ldexp(1.0, -dimension);
  for (int k = 0; k < dimension; ++k)
    cosines.probabilities(k + 1) = cosines.probabilities(k) * (dimension - k) / (k + 1);
  return cosines;
}

// The midpoint rule in the latitude, as far as the fourth powers of the polynomials reach.
Cosines OnSphere(int dimension) {
  const double reach = std::min(std::numbers::pi / 2, 25 / std::sqrt(dimension));
  const double last = reach * (1 - 1.0 / kLatitudes);
  const ArrayXd latitudes = ArrayXd::LinSpaced(kLatitudes, last, -last);
  const ArrayXd density = latitudes.cos().pow(dimension - 2.0);
  return {latitudes.sin(), density / density.sum()};
}

Eigen::MatrixXd OrthonormalPolynomials(const Harmonics& harmonics, const Cosines& cosines,
                                       Index count) {
  Eigen::ArrayXXd values = Eigen::ArrayXXd::Ones(cosines.values.size(), count);
  for (int j = 0; j + 1 < count; ++j) {
    if (harmonics.domain == Domain::kHypercube && 2 * j >= harmonics.dimension) {
      // The recurrence is unstable here, but the degrees j and D - j differ only by a parity.
      for (Index k = 0; k < values.rows(); ++k)
        values(k, j + 1) = (k % 2 == 0 ? 1 : -1) * values(k, harmonics.dimension - j - 1);
      continue;
    }
    const auto down = harmonics.Down<double>(j);
    values.col(j + 1) =
        (cosines.values * values.col(j) - down * values.col(std::max(j - 1, 0))) / (1 - down);
  }
  for (auto column : values.colwise())
    column /= std::sqrt((cosines.probabilities * column.square()).sum());
  return values;
}

// Whether the best output is more than a multiple of z. For odd classes its sign is that of z at
// least, unless their formula turns.
bool HasNonlinearLink(const Problem& problem) {
  const LabelLaw& law = problem.teacher.law;
  if (problem.IsLinearRegression() && problem.intercept) return false;
  if (!problem.IsOdd()) return true;
  if (!law.classifies()) return !law.is_linear() || !problem.selection.none();
  return !law.thresholds() &&
         std::ranges::any_of(std::array{0.2, 0.6, 1.1, 1.7, 2.4, 3.0}, [&](double z) {
           return (law.Probability(z) - 0.5) * (law.Probability(0.1) - 0.5) < 0;
         });
}

}  // namespace

KernelEquivalence::KernelEquivalence(const KernelModel& model, const Spectrum& spectrum, bool bayes)
    : domain_(model.domain),
      dimension_(model.dimension),
      spectrum_(bayes ? spectrum.TeacherAsPrior() : spectrum) {
  const bool discrete = domain_ == Domain::kHypercube && dimension_ <= kHighestDegree;
  const std::vector<Level> levels = spectrum.Levels((discrete ? dimension_ : kHighestDegree) + 1);
  eigenvalues_.resize(std::ssize(levels));
  modes_.resize(std::ssize(levels));
  for (Index j = 0; j < modes_.size(); ++j) {
    const auto& [eigenvalue, power, modes] = levels[j];
    eigenvalues_(j) = bayes && eigenvalue > 0 ? power / modes : eigenvalue;
    modes_(j) = modes;
    if (!discrete && j >= kFinestDegree)
      finest_resolution_ = std::max(finest_resolution_, eigenvalues_(j));
  }
  root_modes_ = modes_.sqrt();

  // Gaussian inputs have about the modes of a sphere with one more dimension.
  const Harmonics harmonics{discrete ? Domain::kHypercube : Domain::kSphere,
                            dimension_ + (domain_ == Domain::kGaussian ? 1 : 0)};
  const Cosines cosines = discrete ? OnHypercube(dimension_) : OnSphere(harmonics.dimension);
  probabilities_ = cosines.probabilities;
  polynomials_ = OrthonormalPolynomials(harmonics, cosines, modes_.size());
}

// The fourth cumulant of a sum of the polynomials whose variance is 1.
double KernelEquivalence::Kurtosis(const ByDegree& amplitudes) const {
  constexpr double kNegligible = 1e-3;
  Eigen::Array<double, Eigen::Dynamic, 1, 0, kLatitudes> sum;
  sum.setZero(probabilities_.size());
  for (Index j = 0; j < amplitudes.size(); ++j) {
    if (amplitudes(j) > kNegligible) sum += amplitudes(j) * polynomials_.col(j).array();
  }
  return (probabilities_ * sum.square().square()).sum() - 3;
}

// The variance of ln r(x, x) among Gaussian inputs, which differ in length. The variance of
// ln |x|^2 is 2 / D, and d ln r / d ln |x|^2 is the mean degree of the learned modes less that of
// the kernel.
double KernelEquivalence::LeverageScatter(const ByDegree& learned) const {
  const ByDegree degrees =
      ByDegree::LinSpaced(modes_.size(), 0, static_cast<double>(modes_.size() - 1));
  const auto mean_degree = [&](const ByDegree& weights) {
    return (modes_ * weights * degrees).sum() / (modes_ * weights).sum();
  };
  return 2 * Square(mean_degree(learned) - mean_degree(eigenvalues_)) / dimension_;
}

// M (1 - gamma), with a quarter of the variance of r(x, x) added for Gaussian inputs.
double KernelEquivalence::MissingTerm(double t, double gamma, double samples) const {
  const ByDegree learned =
      eigenvalues_ /
      (eigenvalues_ + std::max({t, finest_resolution_, Spectrum::kSmallestEigenvalue}));
  const ByDegree amplitudes = root_modes_ * learned;
  const double df2 = amplitudes.square().sum();
  const double of_pairs = Kurtosis(amplitudes * (1 / std::sqrt(df2))) * gamma * gamma * gamma / df2;
  if (domain_ != Domain::kGaussian) return of_pairs;
  const double own_share = spectrum_.Sums(t).modes_h / samples;  // The mean of r(x, x).
  return of_pairs + Square(own_share / 2) * LeverageScatter(learned);
}

// The error from noise is spread evenly over the inputs, and counts once. The bias gathers in the
// gaps between them, and counts a further ln(signal / bias) times.
double KernelEquivalence::Sensitivity(const Problem& problem, double t) const {
  if (!problem.teacher.law.is_linear()) return 1;
  const double bias = spectrum_.Sums(t).power_gg;
  const double noise = VarianceOf(LabelNoise(problem.teacher, problem.noise));
  if (bias + noise > 0) {
    const double fall = std::fmin(std::log(spectrum_.signal() / bias), kMostSensitivity - 1);
    return 1 + bias / (bias + noise) * fall;
  }
  // Exact recovery holds for real inputs too, unless it takes every corner of a hypercube.
  return domain_ == Domain::kHypercube && spectrum_.rank() == std::ldexp(1.0, dimension_)
             ? kMostSensitivity
             : 0;
}

// The theory takes the part of the labels that is not linear in z for noise. But it is a function
// of the inputs, whose mean and higher degrees a kernel learns. A degree that is learned to the
// share h keeps (1 - h)^2 of its error.
bool KernelEquivalence::LearnsLink(const Problem& problem, double t) const {
  if (!HasNonlinearLink(problem)) return false;
  const bool odd = problem.IsOdd();
  for (Index j = problem.intercept ? 2 : 0; j < eigenvalues_.size(); ++j) {
    if (j != 1 && (j % 2 == 1 || !odd) && 2 * eigenvalues_(j) > kMostError * (eigenvalues_(j) + t))
      return true;
  }
  return false;
}

bool KernelEquivalence::Fails(const Problem& problem, const Solution& solution,
                              double width) const {
  // Only inputs that repeat can remove a divergence.
  const bool doubtful = solution.status == Status::kOk ||
                        (solution.status == Status::kDiverges && domain_ == Domain::kHypercube);
  if (!doubtful || std::isinf(solution.resolution)) return false;
  double t = std::isnan(solution.resolution) ? 0 : solution.resolution;
  if (std::isfinite(width)) t = SolveResolution(spectrum_, width, width * t).t;
  if (LearnsLink(problem, t)) return true;

  // For any loss, the replicon takes the place of 1 - gamma. A projection has a gamma of its own.
  const double gamma = problem.bayes() || std::isfinite(width)
                           ? spectrum_.Sums(t).modes_hh / problem.samples
                           : 1 - solution.replicon;
  const double stability =
      std::max(problem.bayes() ? 1 - gamma : solution.replicon, kLeastStability);
  const double error = MissingTerm(t, gamma, problem.samples) / (2 * stability);
  return error * kMostSensitivity > kMostError && error * Sensitivity(problem, t) > kMostError;
}

bool LearnsLabelMean(const RandomFeatures& features, const Problem& problem) {
  return !problem.IsOdd() && !problem.intercept && !problem.bayes() &&
         MomentsOf(features.activation, 1).mean != 0;
}

}  // namespace replicurve
