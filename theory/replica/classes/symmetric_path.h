#pragma once

#include <optional>

#include "replicurve/solution.h"
#include "theory/numerics/newton.h"
#include "theory/replica/classes/symmetric_equations.h"

namespace replicurve {

// Finds the root of SymmetricEquations. It follows a path on the coarsest nodes, and then refines
// them until the root stays where it is.
class SymmetricPath {
 public:
  explicit SymmetricPath(SymmetricEquations equations) : equations_(std::move(equations)) {}

  [[nodiscard]] const SymmetricEquations& equations() const { return equations_; }
  [[nodiscard]] double SeparableSamples();

  // `strong_ridge` keeps the outputs well below 1.
  [[nodiscard]] Solution Solve(const SoftmaxTask& task, double strong_ridge, Effort effort);

 private:
  // For SolveNewton.
  struct Linearisation {
    struct Residual {
      double a;
      Eigen::Vector3d v;
    };
    std::array<Residual, 3> residuals;
    SymmetricEvaluation at;
  };
  using Root = NewtonResult<3, Linearisation>;

  [[nodiscard]] Linearisation Linearise(const SoftmaxTask& task, const SymmetricUnknowns& unknowns,
                                        int level, int jacobian_level);
  [[nodiscard]] Root Correct(const SoftmaxTask& task, const SymmetricUnknowns& guess, int level,
                             int jacobian_level, const NewtonOptions& options);
  [[nodiscard]] Root Walk(const SoftmaxTask& from, const Root& start, const SoftmaxTask& to,
                          int level);
  [[nodiscard]] Root FromScratch(const SoftmaxTask& task, double strong_ridge, int level);
  [[nodiscard]] bool IsTrusted(SymmetricFields before, SymmetricFields after, double change) const;
  [[nodiscard]] Solution Refine(const SoftmaxTask& task, Root root, int path_level, Effort effort);
  [[nodiscard]] Solution Observe(const SoftmaxTask& task, const Root& root, int level);

  SymmetricEquations equations_;
  std::optional<double> separable_samples_;
  std::optional<SymmetricUnknowns> last_root_;  // On the coarsest nodes.
  int steps_left_ = 0;                          // Of the attempt in hand.
};

}  // namespace replicurve
