#include "theory/replica/exact_fit.h"

#include <algorithm>
#include <cmath>

#include "model/formulas/kinks.h"
#include "theory/replica/observables.h"

namespace replicurve {

std::optional<Solution> ExactFit(const Spectrum& spectrum, const Problem& problem,
                                 const Disorder& disorder) {
  const LabelLaw& law = problem.teacher.law;
  if (!law.has_link() || problem.IsLinearRegression() || problem.temperature() > 0 ||
      spectrum.unlearnable() + VarianceOf(OutputNoise(problem.teacher, problem.noise)) > 0)
    return {};
  const double spread = std::sqrt(spectrum.signal());
  std::vector<double> probes;
  for (int i = -30; i <= 30; ++i) probes.push_back(0.27 * i * spread + 1e-3 * spread);
  ForEachInterval(KinksOf(law, problem.selection, 1), [&](double low, double high) {
    if (std::abs(Inside(low, high)) < 8 * spread) probes.push_back(Inside(low, high));
  });
  std::erase_if(probes, [&](double z) { return problem.selection.Keep(law.Link(z), z) == 0; });
  std::ranges::sort(probes, {}, [](double z) { return std::abs(z); });
  if (probes.size() < 3) return {};

  const auto best_output = [&](double z) {
    const double y = law.Link(z);
    return problem.loss.AtLabel(y).minimisers().low + (problem.loss.by_label() ? 0 : y);
  };
  const double c = (best_output(probes[2]) - best_output(probes[0])) / (probes[2] - probes[0]);
  const double offset = best_output(probes[0]) - c * probes[0];
  const double size = std::abs(c) * spread + std::abs(offset);
  const double b = problem.intercept && std::abs(offset) > 1e-13 * size ? offset : 0;
  const auto fits = [&](double z) { return std::abs(best_output(z) - c * z - b) <= 1e-10 * size; };
  if (c == 0 || !std::ranges::all_of(probes, fits)) return {};

  const Overlaps exact{
      .m = Jet(c * spectrum.signal()), .q = Jet(Square(c * spread)), .intercept = Jet(b)};
  const Response test = OnPoints(*disorder.test, problem, exact);
  const Response training = OnPoints(*disorder.training, problem, exact);
  const auto unblurred = [&](double mean) {
    return std::abs(mean) < 1e-11 * (size + Square(size)) ? 0 : mean;
  };
  Solution solution(Status::kOk);
  solution.test_mse = unblurred(test.squared_error);
  solution.train_mse = unblurred(training.squared_error / training.mass);
  solution.test_loss = unblurred(test.loss);
  solution.train_loss = unblurred(training.loss / training.mass);
  solution.free_energy = unblurred(training.free_loss);
  if (law.is_linear()) solution.excess_mse = unblurred(Square((c - 1) * spread) + b * b);
  solution.m = exact.m.a;
  solution.q = exact.q.a;
  solution.intercept = b;
  solution.coefficient_bias = c;
  solution.coefficient_variance = solution.residual = 0;
  solution.effective_dimension = spectrum.rank();
  solution.spare_samples = problem.samples * training.mass - spectrum.rank();
  return solution;
}

}  // namespace replicurve
