#include "theory/replica/populations.h"

#include <cmath>

namespace replicurve {

double InterceptAnchor(const Problem& problem) {
  const Loss& loss = problem.loss;
  const bool sticks = problem.intercept && problem.teacher.balance != 0.5 &&
                      problem.teacher.flip < 0.5 && problem.temperature() == 0 && loss.kinked() &&
                      std::isinf(loss.pieces().front().start);
  if (!sticks || std::isinf(loss.minimisers().low)) return 0;
  return problem.teacher.balance > 0.5 ? loss.minimisers().low : -loss.minimisers().low;
}

std::vector<Population> PopulationsOf(const Problem& problem, double signal,
                                      const Overlaps& overlaps, double anchor) {
  const auto labels = ModelOf(problem.teacher, signal, problem.noise);
  if (anchor == 0)
    return {
        {problem.loss, labels->Density(overlaps, 0), 0, problem.teacher.classifies() ? 1.0 : 0.0}};
  std::vector<Population> populations;
  for (const double label : {1, -1}) {
    const double origin = label * anchor;
    populations.push_back(
        {problem.loss.Shifted(-origin), labels->Density(overlaps, label), -origin, 1 - origin});
  }
  return populations;
}

}  // namespace replicurve
