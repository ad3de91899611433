#include "theory/replica/equations.h"

#include <cmath>
#include <tuple>

#include "base/numbers.h"
#include "theory/ridge/resolution.h"

namespace replicurve {
namespace {

constexpr double kLargestLogarithm = 600;
constexpr double kQuadratureTolerance = 1e-10;
constexpr double kRoughTolerance = 1e-3;

// If the loss is straight at every point, v^ = 0 and t is infinite. A t of this many times the
// largest eigenvalue gives the same result to rounding.
constexpr double kInfiniteResolution = 1e30;

Overlaps OverlapsOf(const std::array<Jet, kUnknowns>& x, double signal) {
  const Jet size = exp(x[2]);
  const Jet deviation = exp(x[2] / 2.0);
  return {.m = std::sqrt(signal) * deviation * tanh(x[1]),
          .q = size,
          .excess = size,
          .orthogonal = size / Square(cosh(x[1]))};
}

// `dimension` is v v^, which at the solution is df1.
WeightEvidence EvidenceOf(const Problem& problem, double signal, const Overlaps& given,
                          const Response& response, const Jet& v, const Jet& dimension) {
  const Jet per_dimension = problem.samples / dimension;
  WeightEvidence evidence{.t = problem.ridge * v / dimension,
                          .gain = Jet(1),
                          .noise = response.squared * per_dimension / dimension,
                          .threshold = problem.penalty.l1 * v / dimension,
                          .multiple = Jet(1)};
  if (problem.IsLinearRegression()) return evidence;

  evidence.gain = response.signal * per_dimension;
  evidence.multiple = signal > 0 ? given.m / signal : Jet(0);
  evidence.surplus = evidence.gain - evidence.multiple;
  const bool thresholds = problem.teacher.classifies() && !problem.teacher.law.is_mixture();
  if (thresholds && std::abs(evidence.surplus.a) < 0.01 * evidence.gain.a) {
    // By Stein's lemma the surplus is the mean of z R, whose two terms do not cancel.
    const Jet moment = response.moment - given.intercept * response.intercept;
    evidence.surplus =
        (evidence.multiple * moment + given.orthogonal * response.signal) * per_dimension / given.q;
  }
  return evidence;
}

// Where regression nearly interpolates, both sides of the equations for v and for the error are
// within rounding of n and of the error. These are the same residuals, from the small differences.
void ResolveInterpolation(const Spectrum& spectrum, const Problem& problem, const Overlaps& given,
                          Evaluation& result) {
  const double n = problem.samples;
  const Response& response = result.response;
  const Weights& weights = result.weights;
  const SplitDimension split =
      result.t > 0 ? spectrum.Dimension(result.t) : SplitDimension{.whole = spectrum.rank()};
  const Jet beyond_df1(SamplesBeyond(split, n), -weights.df1.v);
  const Jet beyond_df2(beyond_df1.a + split.gained_rate + split.lost_rate, -weights.df2.v);
  // n df2 / (n E S)^2 - 1, the factor by which E R^2 becomes variance.
  const Jet growth = (response.susceptibility * (2.0 - response.susceptibility) - beyond_df2 / n) /
                     Square(1.0 - response.susceptibility);
  const Jet other = VarianceOf(LabelNoise(problem.teacher, problem.noise)) +
                    Square(given.intercept) - response.shortfall;
  const Jet for_v = -log1p((beyond_df1 - n * response.susceptibility) / weights.df1);
  const Jet for_error = log1p(growth + (weights.bias + (1.0 + growth) * other) / given.excess);
  if (std::abs(for_v.a) + std::abs(for_error.a) < 1)
    std::tie(result.residuals[0], result.residuals[2]) = std::pair(for_v, for_error);
}

}  // namespace

Evaluation Evaluate(const Spectrum& spectrum, std::span<const Level> levels,
                    const ReducedProblem& reduced, const Unknowns& unknowns) {
  Evaluation result{.next = Unknowns::Constant(kNan)};
  result.residuals.fill(Jet(kNan));
  if (!(unknowns.head<3>().cwiseAbs().maxCoeff() < kLargestLogarithm)) return result;
  std::array<Jet, kUnknowns> x;
  for (int i = 0; i < kUnknowns; ++i) x[i] = Jet(unknowns(i), i);

  const Problem& problem = reduced.problem;
  const double signal = spectrum.signal();
  const Jet v = exp(x[0]);
  result.anchor = reduced.averaging.anchor;
  const bool linear = problem.IsLinearRegression();
  Overlaps given = OverlapsOf(x, signal);
  const Jet q = given.q;
  const Jet orthogonal = given.orthogonal;
  given.q += reduced.blur;
  given.orthogonal += reduced.blur;
  const Jet unit = problem.teacher.classifies()    ? sqrt(1.0 + q)
                   : problem.loss.predicts_label() ? Jet(reduced.points->label_size())
                                                   : Jet(1);
  if (reduced.homotopy > 0)
    given.intercept =
        x[3] * (linear || result.anchor != 0 ? sqrt(given.q + (linear ? problem.noise : 0)) : unit);
  const double temperature = problem.temperature();
  Response& response = result.response = reduced.points->Average(
      problem, given, reduced.averaging, [&](const Population& population, Response& sums) {
        Respond(population, v, temperature, sums);
      });
  const double found_share = response.mass / reduced.points->kept();
  if (!(std::abs(found_share - 1) <
        (reduced.averaging.rough ? kRoughTolerance : kQuadratureTolerance)))
    return result;

  // Near the interpolation peak the equations magnify even the rounding that these sums share.
  for (Jet* average : {&response.shrinkage, &response.squared, &response.signal})
    *average /= found_share;

  const Jet dimension = (response.shrinkage.a > 0 ? problem.samples * response.shrinkage : Jet(0)) +
                        problem.ridge * v / (kInfiniteResolution * spectrum.largest_eigenvalue());
  const WeightEvidence evidence = EvidenceOf(problem, signal, given, response, v, dimension);
  if (problem.ridge > 0 && !(evidence.t.a >= spectrum.finest_resolution())) return result;
  result.weights = problem.penalty.none() ? RidgeWeights(spectrum, evidence)
                   : problem.penalty.shape
                       ? PenalisedWeights(spectrum, levels, problem, evidence)
                       : LassoWeights(spectrum, levels, problem.teacher, evidence);
  Overlaps& found = result.weights.overlaps;
  found.intercept = given.intercept;
  result.v = v.a;
  result.v_hat = dimension.a / v.a;
  result.t = evidence.t.a;

  const bool aligned = !linear && signal > 0;  // Otherwise the second unknown is idle, at 0.
  result.residuals = {log(result.weights.df1 / dimension),
                      aligned ? result.weights.drift / sqrt(signal * q) : x[1],
                      log(linear ? found.excess / given.excess : found.orthogonal / orthogonal),
                      reduced.homotopy * response.intercept / sqrt(response.squared) -
                          (1 - reduced.homotopy) * x[3]};
  const bool has_shortfall = !problem.loss.pieces().empty() && problem.temperature() == 0;
  const bool light_tails = problem.teacher.noise_law != NoiseLaw::kStudent;
  if (linear && light_tails && has_shortfall && problem.penalty.none() &&
      response.shrinkage.a > 0.99)
    ResolveInterpolation(spectrum, problem, given, result);
  result.next = {x[0].a + result.residuals[0].a,
                 aligned ? std::asinh(found.m.a / std::sqrt(signal * found.orthogonal.a)) : 0,
                 std::log(linear ? found.excess.a : found.q.a), x[3].a};
  return result;
}

bool HasFreeIntercept(const Problem& problem) {
  if (!problem.intercept) return false;
  const Teacher& teacher = problem.teacher;
  if (!teacher.law.is_mixture())
    return !(teacher.classifies() || HasClosedForm(problem)) || !problem.IsOdd();
  const auto weight = [&](double y) {
    return std::pair(problem.selection.Keep(y, 0), problem.selection.Weight(y, 0));
  };
  return teacher.balance != 0.5 || weight(1) != weight(-1) || problem.loss.by_label();
}

}  // namespace replicurve
