// With many samples, each quantity nears its limit as a sum of powers of n: 1 / n for a smooth
// problem, n^(-1/2) for an error rate at a sharp boundary, n^(-1/3) on separable classes. At sizes
// that grow fourfold each power is a geometric sequence, and extrapolation removes it. So the limit
// needs no equations of its own, whatever the loss, the labels and the student.
//
// A rich spectrum is learned slowly. But where the student ends at the population minimiser, all
// that matters of the features is how much of the teacher they can express. Isotropic features that
// express as much have the same limit, and reach it soonest.

#include "theory/infinite_size.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/numbers.h"
#include "base/refuse.h"
#include "model/quantity_table.h"
#include "replicurve/solver.h"
#include "theory/numerics/sequence_limit.h"

namespace replicurve {
namespace {

constexpr int kMostSizes = 50;
constexpr double kGrowth = 4;
constexpr double kEquivalentModes = 1000;

std::vector<double Solution::*> ValuesOfSolution() {
  using S = Solution;
  std::vector<double S::*> values = {&S::v,
                                     &S::kept_samples,
                                     &S::effective_dimension,
                                     &S::resolution,
                                     &S::replicon,
                                     &S::kappa,
                                     &S::gamma,
                                     &S::informed_error_rate,
                                     &S::informed_mmse,
                                     &S::uninformed_free_energy,
                                     &S::informed_free_energy};
  for (const Quantity& quantity : kQuantities) values.push_back(quantity.value);
  return values;
}

// A size well beyond the transitions, at which the samples outweigh the penalties in every mode.
// Infinitely many modes have no such size, and only the first is counted.
double LargeSize(const Spectrum& spectrum, const Problem& problem) {
  constexpr double kMargin = 300;
  const bool finite = std::isfinite(spectrum.rank());
  const double eigenvalue = finite ? spectrum.smallest_eigenvalue() : spectrum.largest_eigenvalue();
  const double ridge = std::isinf(problem.ridge) ? 0 : std::abs(problem.ridge);
  const double power = spectrum.signal() > 0 && finite ? spectrum.signal() / spectrum.rank() : 1;
  // Until its signal stands out of the noise, a Bayes-optimal student may learn nothing at all.
  const double learnable = spectrum.signal() - spectrum.unlearnable();
  const double delay =
      problem.bayes() ? Square((spectrum.signal() + problem.noise) / learnable) : 1;
  return kMargin * delay *
         std::max({finite ? spectrum.rank() : spectrum.trace() / eigenvalue, ridge / eigenvalue,
                   problem.penalty.l1 / std::sqrt(eigenvalue * power)});
}

// The sizes grow until every value has settled, or the solver runs out of digits.
Solution ExtrapolateCurve(const Spectrum& spectrum, Problem problem, double ridge_per_sample) {
  const std::vector<double Solution::*> values = ValuesOfSolution();
  std::vector<std::vector<double>> terms(values.size());
  std::vector<std::optional<double>> limits(values.size());
  const auto settled = [](const std::optional<double>& value) { return value.has_value(); };
  const double ridge = problem.ridge;
  Solver solver(spectrum);
  Solution limit;
  problem.samples = LargeSize(spectrum, problem);
  for (int size = 0; size < kMostSizes && !std::ranges::all_of(limits, settled); ++size) {
    problem.ridge = ridge + ridge_per_sample * problem.samples;
    if (problem.samples > Spectrum::kLargestTotal) break;
    const Solution solution = solver.Solve(problem);
    if (IsFailure(solution.status)) break;
    limit = solution;
    for (std::size_t i = 0; i < values.size(); ++i) {
      terms[i].push_back(solution.*values[i]);
      if (!limits[i]) limits[i] = LimitOfSequence(terms[i]);
    }
    problem.samples *= kGrowth;
  }
  for (std::size_t i = 0; i < values.size(); ++i)
    limit.*values[i] = limits[i] ? *limits[i] : LimitOfUnsettled(terms[i]);
  const double error = ErrorOf(problem, limit);
  if (std::isnan(error)) return Solution(Status::kNotConverged);
  limit.status = std::isinf(error) ? Status::kDiverges : Status::kOk;
  limit.spare_samples = kInfinity;
  return limit;
}

// Without a ridge, infinitely many modes fit any number of samples.
bool AlwaysInterpolates(const Spectrum& spectrum, const Problem& problem) {
  return std::isinf(spectrum.rank()) && problem.ridge <= 0 && !problem.bayes();
}

// Ridge regression on finitely many modes is quick to its limit as it is. An L1 penalty's count of
// weights, and their length under a loss that is not convex, depend on the spectrum at any size.
bool HasIsotropicEquivalent(const Spectrum& spectrum, const Problem& problem) {
  const bool finite = std::isfinite(spectrum.rank());
  return !AlwaysInterpolates(spectrum, problem) && std::isfinite(problem.ridge) &&
         std::isinf(problem.time()) && problem.penalty.none() &&
         !(finite && (problem.IsRidgeRegression() || !problem.loss.convex()));
}

}  // namespace

Solution SolveAtInfiniteSize(const Spectrum& spectrum, const Problem& problem,
                             double ridge_per_sample) {
  Check(spectrum, problem);
  Problem equivalent = problem;
  if (problem.ridge < 0 &&
      std::isinf(spectrum.rank()))  // The pole tends to 0, and passes any such ridge.
    equivalent.ridge = -2 * spectrum.trace();
  if (ridge_per_sample > 0 || !HasIsotropicEquivalent(spectrum, problem))
    return ExtrapolateCurve(spectrum, equivalent, ridge_per_sample);

  std::vector<Level> levels = {
      {1 / kEquivalentModes, spectrum.signal() - spectrum.unlearnable(), kEquivalentModes}};
  if (spectrum.unlearnable() > 0) levels.push_back({0, spectrum.unlearnable()});
  equivalent.ridge = problem.ridge > 0 ? 1 : 0;
  const Spectrum isotropic(std::move(levels));
  Solution limit = ExtrapolateCurve(isotropic, equivalent, 0);
  // A loss with a kink may have many population minimisers. Then the ridge chooses among them at
  // any size, and the spectrum matters after all.
  if (problem.loss.AtLabel(1).kinked() && problem.ridge > 0 && !std::isinf(limit.q)) {
    equivalent.ridge = 2;
    const double other = ExtrapolateCurve(isotropic, equivalent, 0).q;
    if (!(std::abs(other - limit.q) <= 1e-7 * limit.q))
      return ExtrapolateCurve(spectrum, problem, 0);
  }
  limit.kappa *= problem.ridge;
  if (limit.effective_dimension > 0)
    limit.effective_dimension *= spectrum.rank() / kEquivalentModes;
  if (!problem.loss.convex()) limit.m = limit.q = kNan;
  return limit;
}

double BestAtInfiniteSize(const Spectrum& spectrum, Problem problem, Hyperparameter parameter) {
  double plainest = parameter == Hyperparameter::kTime ? kInfinity : 0;
  problem.Set(parameter, plainest);
  const bool interpolates = AlwaysInterpolates(spectrum, problem);
  if (parameter == Hyperparameter::kRidge &&
      (interpolates || Covers(spectrum, problem).theory == Theory::kNone))
    problem.ridge = plainest = spectrum.trace();
  const double limit = ErrorOf(problem, SolveAtInfiniteSize(spectrum, problem));

  // A penalty in proportion to the size shrinks the population minimiser, which may help where the
  // loss does not suit the labels. That would already show at a large size.
  Solver solver(spectrum);
  const auto tune_at = [&](double samples) {
    problem.samples = samples;
    return solver.Tune(problem, {&parameter, 1});
  };
  const double large = LargeSize(spectrum, problem);
  if (std::isnan(limit) || !(tune_at(30 * large) || tune_at(large / 3))) return kNan;
  const bool stops_early = parameter == Hyperparameter::kTime && interpolates;
  if (stops_early || ErrorOf(problem, solver.Solve(problem)) < limit * (1 - 1e-7))
    Refuse("here the best value keeps changing with the size, so 'best' needs a finite one");
  return plainest;
}

}  // namespace replicurve
