// There are some 2 K^2 unknowns, too many for Newton's method, so Anderson's iterates on coarse
// nodes. Finer nodes enter as a defect: the difference that they make at the last root is added to
// the coarse equations, whose root then moves to theirs.

#include "theory/replica/classes/unequal_softmax.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "base/numbers.h"
#include "theory/numerics/anderson.h"
#include "theory/replica/classes/matrix_equations.h"

namespace replicurve {
namespace {

using Eigen::VectorXd;

// The root of x = Next(x) + defect, from a guess.
std::optional<VectorXd> Iterate(const MatrixEquations& equations, const NormalRule& rule,
                                const VectorXd& defect, VectorXd x, double tolerance,
                                SolverSummary& summary) {
  constexpr int kMostSteps = 150;
  constexpr double kLongestStep = 1;
  constexpr Eigen::Index kDepth = 10;
  Anderson anderson(kDepth);
  const VectorXd ones = VectorXd::Ones(x.size());
  VectorXd last = x;
  double least = kInfinity;
  int setbacks = 0;
  for (int i = 0; i < kMostSteps && setbacks < 10; ++i, ++summary.steps) {
    const VectorXd residual = equations.Next(x, rule) + defect - x;
    summary.residual = residual.cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
    if (summary.residual < tolerance) return x + residual;
    if (!(summary.residual < std::max(10 * least, 1.0))) {
      ++setbacks;
      anderson.Forget();
      x = (x + 3 * last) / 4;
      continue;
    }
    least = std::min(least, summary.residual);
    const VectorXd step = anderson.Next(x, residual, ones, 0.8) - x;
    last = x;
    x += step * std::min(1.0, kLongestStep / step.cwiseAbs().maxCoeff());
  }
  summary.termination = Termination::kIterationLimit;
  return {};
}

// Follows the root from s = 0 to 1, predicting it by the secant.
std::optional<VectorXd> Follow(const std::function<MatrixEquations(double)>& equations_at,
                               VectorXd x, double step, const NormalRule& rule,
                               SolverSummary& summary) {
  constexpr int kMostFailures = 3;
  const VectorXd no_defect = VectorXd::Zero(x.size());
  VectorXd slope = no_defect;
  int failures = 0;
  for (double s = 0; s < 1;) {
    const double next = std::min(s + step, 1.0);
    const auto root =
        Iterate(equations_at(next), rule, no_defect, x + (next - s) * slope, 1e-3, summary);
    if (!root && ++failures == kMostFailures) return {};
    step = (next - s) * (root ? 1.3 : 0.3);
    if (!root) continue;
    if (s > 0) slope = (*root - x) / (next - s);
    x = *root;
    s = next;
  }
  return x;
}

// First the shares are raised to a power that grows from 0 to 1. Then the ridge falls to its own.
std::optional<VectorXd> FromBalanced(const Spectrum& spectrum, const VectorXd& shares,
                                     bool intercept, const SoftmaxTask& task,
                                     const BalancedStart& start, const NormalRule& rule,
                                     SolverSummary& summary) {
  const auto tempered = [&](double power) {
    const VectorXd powers = shares.array().pow(power);
    return MatrixEquations(spectrum, powers / powers.sum(), intercept, {task.samples, start.ridge});
  };
  std::optional<VectorXd> root =
      Follow(tempered, tempered(0).UnknownsOf(start.solution),
             3 / std::log(shares.maxCoeff() / shares.minCoeff()), rule, summary);
  const bool ridgeless = task.ridge == 0 || task.widest_margin;
  const double fall = ridgeless ? 0 : std::log(start.ridge) - std::log(task.ridge);
  if (!root || (!ridgeless && fall == 0)) return root;
  if (ridgeless) {
    return Iterate(MatrixEquations(spectrum, shares, intercept, task), rule,
                   VectorXd::Zero(root->size()), *root, 1e-3, summary);
  }
  const auto weakened = [&](double s) {
    return MatrixEquations(spectrum, shares, intercept,
                           {task.samples, start.ridge * std::exp(-s * fall)});
  };
  return Follow(weakened, *root, 2.5 / fall, rule, summary);
}

}  // namespace

Solution SolveUnequalSoftmax(const Spectrum& spectrum, const ManyClasses& classes, bool intercept,
                             const SoftmaxTask& task, const BalancedStart& start, Effort effort) {
  constexpr double kAtRest = 1e-5;
  constexpr double kMostDefect =
      3e-2;  // What the finest nodes may change, as the error of the last.
  const Eigen::Index size = classes.count - 1;
  const VectorXd shares = SharesOf(classes);
  const MatrixEquations equations(spectrum, shares, intercept, task);
  const double most_nodes = size <= 2 || size > 5 ? 8192 : 16384;
  Solution solution(Status::kNotConverged);
  SolverSummary summary;
  for (const double fewest : {size <= 2 ? 256.0 : 512.0, 2048.0}) {
    const NormalRule coarse = NormalRuleOfSize(size, fewest);
    NormalRule fine = coarse;
    std::optional<VectorXd> root =
        FromBalanced(spectrum, shares, intercept, task, start, coarse, summary);
    if (!root) break;
    const auto correct = [&](bool with_defect) {
      const VectorXd x = *root;
      const VectorXd defect = with_defect
                                  ? VectorXd(equations.Next(x, fine) - equations.Next(x, coarse))
                                  : VectorXd::Zero(x.size());
      root = Iterate(equations, coarse, defect, x, kAtRest / 30, summary);
      return root ? (*root - x).cwiseAbs().maxCoeff() : kNan;
    };
    double change = effort == Effort::kRough ? correct(false) : kInfinity;
    for (const double nodes : {most_nodes / 4, most_nodes}) {
      if (effort == Effort::kRough || !(change > kAtRest)) break;
      fine = NormalRuleOfSize(size, nodes);
      double last = change = correct(true);
      for (int i = 0; i < 8 && last > 1e-3; ++i) last = correct(true);
      if (!(last <= 1e-3)) change = kNan;
    }
    if (!(change < kMostDefect)) continue;
    solution = equations.Observe(*root, fine, effort);
    solution.residual = change;
    summary.termination = Termination::kConverged;
    break;
  }
  if (solution.status != Status::kOk) summary.termination = Termination::kIterationLimit;
  solution.summary = summary;
  return solution;
}

}  // namespace replicurve
