#include "theory/newton.h"

#include <ceres/tiny_solver.h>

#include <Eigen/LU>
#include <cmath>

#include "support/numbers.h"

namespace replicurve {
namespace {

using Jacobian = Eigen::Matrix<double, kUnknowns, kUnknowns>;

// A guess further off than this is better improved by a shorter step of the continuation.
constexpr double kLongestStep = 4;
constexpr int kMostIterations = 6;

double LargerOrNan(double a, double b) { return a > b || std::isnan(a) ? a : b; }

// The equations times the inverse of their first Jacobian. Ceres' cost then measures the error in
// the unknowns, and its normal equations stay well conditioned near a phase transition.
class Preconditioned {
 public:
  using Scalar = double;
  enum { NUM_RESIDUALS = kUnknowns, NUM_PARAMETERS = kUnknowns };

  Preconditioned(const std::function<Evaluation(const Unknowns&)>& equations, const Unknowns& guess)
      : equations_(equations) {
    MoveTo(guess);
    inverse_ = jacobian_.partialPivLu().inverse();
  }

  bool operator()(const double* unknowns, double* residuals, double* jacobian) const {
    MoveTo(Unknowns(unknowns));
    Unknowns::Map(residuals) = inverse_ * residuals_;
    if (jacobian != nullptr) Jacobian::Map(jacobian) = inverse_ * jacobian_;
    return true;
  }

  // Ceres asks for the residuals and then for the Jacobian at the same point; one pass gives both.
  void MoveTo(const Unknowns& unknowns) const {
    if (root_.evaluations > 0 && unknowns == root_.unknowns) return;
    root_ = {unknowns, equations_(unknowns), root_.evaluations + 1};
    for (int i = 0; i < kUnknowns; ++i) {
      residuals_(i) = root_.evaluation.residuals[i].a;
      jacobian_.row(i) = root_.evaluation.residuals[i].v;
    }
  }

  [[nodiscard]] Unknowns NextStep() const { return -jacobian_.partialPivLu().solve(residuals_); }
  [[nodiscard]] const Root& root() const { return root_; }

 private:
  const std::function<Evaluation(const Unknowns&)>& equations_;
  Jacobian inverse_;
  mutable Root root_;
  mutable Unknowns residuals_;
  mutable Jacobian jacobian_;
};

}  // namespace

std::optional<Root> SolveNewton(const std::function<Evaluation(const Unknowns&)>& equations,
                                const Unknowns& guess, double tolerance, double acceptable) {
  const Preconditioned function(equations, guess);
  if (!(function.NextStep().norm() < kLongestStep)) return {};

  // Ceres' own stopping rules are far too loose, and it has no status for failure.
  ceres::TinySolver<Preconditioned> solver;
  solver.options.max_num_iterations = kMostIterations;
  solver.options.gradient_tolerance = solver.options.function_tolerance = 0;
  solver.options.parameter_tolerance = 1e-16;
  solver.options.cost_threshold = Square(tolerance) / 2;
  solver.options.initial_trust_region_radius = 1e6;
  Unknowns unknowns = guess;
  solver.Solve(function, &unknowns);

  // Ceres takes only steps that lower its cost. In the narrow, curved valley around an
  // interpolation peak Newton's own steps converge although they do not.
  for (int i = 0;; ++i) {
    function.MoveTo(unknowns);
    const Unknowns step = function.NextStep();
    const double error = LargerOrNan(step.norm(), LargestResidual(function.root().evaluation));
    if (error <= (i < 2 ? 2 * tolerance : acceptable)) return function.root();
    if (i == kMostIterations || !(error < 0.1)) return {};
    unknowns += step;
  }
}

double LargestResidual(const Evaluation& evaluation) {
  double largest = 0;
  for (const Jet& residual : evaluation.residuals)
    largest = LargerOrNan(largest, std::abs(residual.a));
  return largest;
}

}  // namespace replicurve
