// With eigenvalues k^-A and power k^-B, resolving K modes leaves a bias of K^-min(B - 1, 2A), and
// noise adds a variance of K / n. What differs between the regimes is how K grows.

#include "theory/ridge/scaling_law.h"

#include <algorithm>

namespace replicurve {

ScalingLaw PredictScaling(const PowerLawProblem& problem, std::string_view along) {
  using Ridge = PowerLawProblem::Ridge;
  const double a = problem.eigenvalue_decay;
  const double tail = problem.power_decay - 1;
  const double bias = std::min(tail, 2 * a);
  if (problem.bounded) return {0, "plateau"};
  if (along == "time") return {tail / a, "time-limited"};
  if (along == "width") return {std::min(tail, a), "width-limited"};

  if (problem.ridge == Ridge::kFixed) {  // K = n^(1/A)
    const bool noise_dominates = problem.noisy && a - 1 < bias;
    return noise_dominates ? ScalingLaw{1 - 1 / a, "noise-limited"}
                           : ScalingLaw{bias / a, "ridge-limited"};
  }
  if (!problem.noisy) return {bias, "resolution-limited"};  // K = n
  return problem.ridge == Ridge::kOptimal ? ScalingLaw{bias / (bias + 1), "balanced"}
                                          : ScalingLaw{0, "plateau"};
}

}  // namespace replicurve
