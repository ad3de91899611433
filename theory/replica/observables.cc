#include "theory/replica/observables.h"

#include <cmath>
#include <vector>

#include "base/numbers.h"

namespace replicurve {
namespace {

struct NewPoints {
  double mass = 0;
  double loss = 0;
  double doubt = 0;  // 1 - confidence
};

void AddNewPoints(const Population& population, NewPoints& sums) {
  const Loss& loss = population.loss;
  const FieldDensity& density = population.density;
  std::vector<Feature> features(density.features().begin(), density.features().end());
  std::vector<double> edges = {density.low(), population.zero, density.high()};
  for (const Loss::Piece& piece : loss.pieces()) edges.push_back(piece.start);
  for (double& edge : edges) edge = std::clamp(edge, density.low(), density.high());
  std::ranges::sort(edges);
  if (loss.pieces().empty()) features.push_back(SmoothLossBend());

  const auto add = [&](double u, double width) {
    const double weight = width * density.DensityAt(u);
    sums.mass += weight;
    if (weight > 0) sums.loss += weight * loss(u).value;
    if (loss.logit_scale() > 0)
      sums.doubt += weight / (1 + std::exp(loss.logit_scale() * std::abs(u)));
  };
  for (std::size_t i = 1; i < edges.size(); ++i) ForEachNode(features, edges[i - 1], edges[i], add);
  if (!loss.pieces().empty()) return;

  // The exponential loss draws its mean from beyond the density's own reach, at times from where
  // the density underflows.
  const double stride = (edges[1] - edges[0] + edges[2] - edges[1]) / 32;
  for (double edge = density.low(); std::isfinite(sums.loss); edge -= stride) {
    const double height = density.DensityAt(edge);
    if (height > 0 && stride * height * loss(edge).value <= kEpsilon * sums.loss) return;
    if (height == 0) sums.loss = kInfinity;
    ForEachNode({}, edge - stride, edge, add);
  }
}

}  // namespace

Solution Observe(const Spectrum& spectrum, const Problem& problem, const Evaluation& evaluation) {
  const double n = problem.samples;
  const Response& response = evaluation.response;
  const Weights& weights = evaluation.weights;
  const auto labels = ModelOf(problem.teacher, spectrum.signal(), problem.noise);
  Overlaps mean = weights.overlaps;
  Overlaps draw = mean;
  for (Jet* variance : {&draw.q, &draw.excess, &draw.orthogonal})
    *variance += problem.temperature() * evaluation.v;

  NewPoints new_points;
  for (const Population& population :
       PopulationsOf(problem, spectrum.signal(), draw, evaluation.anchor))
    AddNewPoints(population, new_points);
  mean.intercept += evaluation.anchor;
  draw.intercept = mean.intercept;

  Solution solution(Status::kOk);
  if (problem.teacher.classifies()) {
    solution.test_error_rate = labels->ErrorRate(draw);
    solution.train_error_rate = response.negative;
    solution.posterior_mean_error_rate = labels->ErrorRate(mean);
  }
  solution.test_mse = labels->MeanSquaredError(draw);
  solution.train_mse = response.squared_error;
  solution.posterior_mean_mse = labels->MeanSquaredError(mean);
  if (problem.teacher.law.is_linear())
    solution.excess_mse = draw.excess.a + Square(draw.intercept.a);
  solution.test_loss = new_points.loss / new_points.mass;
  if (problem.loss.logit_scale() > 0)
    solution.calibration = solution.test_error_rate - new_points.doubt / new_points.mass;
  solution.train_loss = response.loss;

  const double df1 = weights.df1.a;
  solution.free_energy = response.free_loss + evaluation.v_hat * weights.penalty / n;
  if (problem.temperature() > 0) {
    const double log_determinant =
        evaluation.t > 0 ? spectrum.LogDeterminant(evaluation.t) : kInfinity;
    solution.free_energy += problem.temperature() * (log_determinant - df1) / (2 * n);
  }
  solution.support_fraction = response.displaced / response.mass;
  solution.nonzero_fraction = weights.nonzero;
  solution.intercept = mean.intercept.a;
  solution.m = mean.m.a;
  solution.q = mean.q.a;
  solution.v = evaluation.v;
  solution.effective_dimension = response.shrinkage.a > 0 ? df1 : 0;
  solution.resolution = evaluation.t;
  solution.replicon = 1 - n * response.shrinkage_squared * (weights.df2.a / df1) / df1;
  // A linear programme has a replicon of exactly 0, yet fluctuates much only near a threshold.
  const bool marginal = std::abs(solution.replicon) < 1e-11 && problem.loss.kinked();
  if (marginal) solution.replicon = 0;
  const double stability = marginal ? (1 - df1 / n) / (2 + 2 * evaluation.v) : solution.replicon;
  // The theory needs many samples, and many modes in play.
  solution.spare_samples = std::max(stability, 0.0) * std::min(n, df1 * (df1 / weights.df2.a));
  return solution;
}

}  // namespace replicurve
