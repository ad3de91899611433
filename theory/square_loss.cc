#include "replicurve/square_loss.h"

#include <cmath>

#include "support/numbers.h"
#include "theory/resolution.h"

namespace replicurve {
namespace {

// The sums at t, or their limits at t = 0.
SpectralSums SumsAt(const Spectrum& spectrum, double t) {
  if (t == 0) {
    return {.modes_h = spectrum.rank(),
            .modes_hh = spectrum.rank(),
            .power_g = spectrum.unlearnable(),
            .power_gg = spectrum.unlearnable()};
  }
  return spectrum.Sums(t);
}

// The student w = 0, which has no samples or an infinite ridge.
SquareLossSolution Untrained(const Spectrum& spectrum, const Problem& problem) {
  const double kappa = problem.ridge + spectrum.trace();
  const double residual_share = std::isinf(kappa) ? 1 : problem.ridge / kappa;
  const double test_mse = spectrum.signal() + problem.noise;
  return {.status = Status::kOk,
          .test_mse = test_mse,
          .excess_mse = spectrum.signal(),
          .train_mse = Square(residual_share) * test_mse,
          .bias = spectrum.signal(),
          .variance = 0,
          .free_energy = residual_share * test_mse / 2,
          .kappa = kappa,
          .gamma = 0,
          .effective_dimension = 0,
          .resolution = kInfinity,
          .spare_samples = problem.samples};
}

}  // namespace

SquareLossSolution SolveSquareLoss(const Spectrum& spectrum, const Problem& problem, double hint) {
  Check(problem);
  const double n = problem.samples;
  const auto [status, t] = SolveResolution(spectrum, n, problem.ridge, hint);
  if (status != Status::kOk) return {.status = status};
  if (std::isinf(t)) return Untrained(spectrum, problem);

  const SpectralSums sums = SumsAt(spectrum, t);
  const double unused = t == 0 ? n - spectrum.rank() : problem.ridge / t;  // n - df1
  const double spare = unused + sums.modes_hg;                             // n - df2
  const double unexplained = sums.power_gg + problem.noise;
  const double variance = unexplained == 0 ? 0 : unexplained * (sums.modes_hh / spare);
  const double test_mse = unexplained + variance;
  const double residual_share = unused / n;  // ridge / kappa
  if (t > 0 && !std::isfinite(test_mse)) return {.status = Status::kOutOfRange};
  return {.status = std::isinf(test_mse) ? Status::kDiverges : Status::kOk,
          .test_mse = test_mse,
          .excess_mse = sums.power_gg + variance,
          .train_mse = unused == 0 ? 0 : residual_share * (residual_share * test_mse),
          .bias = sums.power_gg,
          .variance = variance,
          .free_energy = residual_share * (sums.power_g + problem.noise) / 2,
          .kappa = n * t,
          .gamma = sums.modes_hh / n,
          .effective_dimension = sums.modes_h,
          .resolution = t,
          .spare_samples = spare};
}

LevelError ErrorInLevel(const Level& level, const Problem& problem,
                        const SquareLossSolution& solution) {
  const double t = solution.resolution;
  if (level.eigenvalue == 0 || std::isinf(t)) return {.bias = level.power};
  const double learned = level.eigenvalue / (level.eigenvalue + t);
  return {.learned = learned,
          .bias = level.power * Square(t / (level.eigenvalue + t)),
          .variance = solution.test_mse * level.multiplicity * Square(learned) / problem.samples};
}

}  // namespace replicurve
