#include "theory/replica/classes/symmetric_path.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "theory/numerics/continuation.h"

namespace replicurve {
namespace {

constexpr NewtonOptions kAlongClassPath = {.tolerance = 2e-3, .acceptable = 1e-2};
constexpr int kMostPathSteps = 400;

// The nodes are refined until the unknowns change by less than the first. The finest may leave the
// second in the error rate and the third in the unknowns, as the error of the nodes before them.
constexpr double kSettled = 1e-5;
constexpr double kMostErrorChange = 5e-3;
constexpr double kMostChange = 5e-2;

}  // namespace

double SymmetricPath::SeparableSamples() {
  if (!separable_samples_) separable_samples_ = equations_.SeparableSamples();
  return *separable_samples_;
}

// The Jacobian is by differences, and may be that of coarser nodes.
SymmetricPath::Linearisation SymmetricPath::Linearise(const SoftmaxTask& task,
                                                      const SymmetricUnknowns& unknowns, int level,
                                                      int jacobian_level) {
  constexpr double kDifference = 1e-4;
  const SymmetricUnknowns x = --steps_left_ >= 0 ? unknowns : SymmetricUnknowns::Constant(kNan);
  Linearisation result{.at = equations_.Evaluate(task, x, level)};
  const Eigen::Vector3d centre = jacobian_level == level
                                     ? result.at.residuals
                                     : equations_.Evaluate(task, x, jacobian_level).residuals;
  for (int j = 0; j < 3; ++j) {
    const Eigen::Vector3d moved =
        equations_.Evaluate(task, x + kDifference * SymmetricUnknowns::Unit(j), jacobian_level)
            .residuals;
    result.residuals[j].a = result.at.residuals(j);
    for (int i = 0; i < 3; ++i) result.residuals[i].v(j) = (moved(i) - centre(i)) / kDifference;
  }
  return result;
}

SymmetricPath::Root SymmetricPath::Correct(const SoftmaxTask& task, const SymmetricUnknowns& guess,
                                           int level, int jacobian_level,
                                           const NewtonOptions& options) {
  return SolveNewton<3>(
      [&](const SymmetricUnknowns& x) { return Linearise(task, x, level, jacobian_level); }, guess,
      options);
}

// Along a straight line in the logarithms of the size and the ridge.
SymmetricPath::Root SymmetricPath::Walk(const SoftmaxTask& from, const Root& start,
                                        const SoftmaxTask& to, int level) {
  const double in_samples = std::log(to.samples / from.samples);
  const double in_ridge = std::log(to.ridge) - std::log(from.ridge);
  const double length = std::hypot(in_samples, in_ridge);
  if (!start.converged() || length == 0) return start;
  const auto equations_at = [&](double s) {
    const SoftmaxTask task{to.samples * std::exp(in_samples * s / length),
                           std::exp(std::log(to.ridge) + in_ridge * s / length), to.widest_margin};
    return [this, task, level](const SymmetricUnknowns& x) {
      return Linearise(task, x, level, level);
    };
  };
  return FollowRoot<3>(equations_at, start.unknowns, length, kAlongClassPath);
}

// A strong ridge makes the softmax easy. No ridge does so for the widest margin, but few samples
// do.
SymmetricPath::Root SymmetricPath::FromScratch(const SoftmaxTask& task, double strong_ridge,
                                               int level) {
  const Spectrum& spectrum = equations_.spectrum();
  SoftmaxTask easy = task;
  if (task.widest_margin) {
    const double means = equations_.classes().is_mixture() ? spectrum.signal() : 0;
    easy.samples = std::min(task.samples,
                            0.1 * spectrum.trace() / spectrum.largest_eigenvalue() / (1 + means));
  } else {
    easy.ridge = std::max(task.ridge, strong_ridge);
  }
  const double log_v = std::log(spectrum.trace() / easy.ridge);
  SymmetricUnknowns guess(log_v, 0, task.widest_margin ? -6 : std::min(2 * log_v, -6.0));
  for (int i = 0; i < 3; ++i) guess = equations_.Evaluate(easy, guess, level).next;
  Root root = Correct(easy, guess, level, level, kAlongClassPath);
  if (task.ridge > 0) return Walk(easy, root, task, level);

  // The ridge falls until the unpenalised solution is within Newton's reach.
  while (root.converged()) {
    SoftmaxTask weaker = easy;
    weaker.ridge *= 1e-3;
    root = Walk(std::exchange(easy, weaker), root, weaker, level);
    if (!root.converged()) break;
    const Root unpenalised = Correct(task, root.unknowns, level, level, kAlongClassPath);
    if (unpenalised.converged()) return unpenalised;
  }
  return root;
}

Solution SymmetricPath::Observe(const SoftmaxTask& task, const Root& root, int level) {
  const SymmetricEvaluation& at = root.evaluation.at;
  const Weights& weights = at.weights;
  Solution solution(Status::kOk);
  solution.test_error_rate = ErrorRate(equations_.classes(), at.fields);
  solution.train_error_rate =
      task.widest_margin ? 0 : ErrorRate(equations_.classes(), at.fields, at.v);
  solution.test_loss = task.widest_margin ? kInfinity : equations_.TestLoss(at.fields, level);
  solution.train_loss = at.train_loss;
  solution.m = weights.overlaps.m.a;
  solution.q = weights.overlaps.q.a;
  solution.v = at.v;
  solution.effective_dimension = weights.df1.a;
  solution.resolution = at.t;
  return solution;
}

// Whether the last refinement changed so little that the root is a result.
bool SymmetricPath::IsTrusted(SymmetricFields before, SymmetricFields after, double change) const {
  const auto log_error = [&](SymmetricFields fields) {
    return std::log(std::max(ErrorRate(equations_.classes(), fields), 1e-300));
  };
  if (change <= kSettled || change > kMostChange) return change <= kSettled;
  const double found = log_error(after);
  return std::abs(found - log_error(before)) < kMostErrorChange * std::max(1.0, -found);
}

Solution SymmetricPath::Refine(const SoftmaxTask& task, Root root, int path_level, Effort effort) {
  const SymmetricNodes& nodes = equations_.nodes();
  const NewtonOptions options{
      .tolerance = nodes.precision(), .acceptable = 5 * nodes.precision(), .max_iterations = 30};
  int level = effort == Effort::kRough ? std::max(path_level, nodes.rough_level() - 1) : path_level;
  double change = kInfinity;
  for (bool done = false; root.converged() && !done;) {
    const Root coarser = root;
    ++level;
    const int cheap = std::clamp(level - 2, path_level, nodes.rough_level());
    root = Correct(task, coarser.unknowns, level, cheap, options);
    if (!root.converged()) root = Correct(task, coarser.unknowns, level, level, options);
    if (!root.converged() || effort == Effort::kRough) break;

    // Of the widest margin only the direction counts. The path's own root is too inexact to
    // compare.
    const Eigen::Vector3d changes = (root.unknowns - coarser.unknowns).cwiseAbs();
    if (level > path_level + 1) change = task.widest_margin ? changes(1) : changes.maxCoeff();
    done = level < nodes.fine_level()
               ? change <= kSettled
               : IsTrusted(coarser.evaluation.at.fields, root.evaluation.at.fields, change);
    if (!done && level > nodes.fine_level())
      root.summary = {Termination::kIterationLimit, root.summary.steps, change};
  }
  Solution solution =
      root.converged() ? Observe(task, root, level) : Solution(Status::kNotConverged);
  solution.summary = root.summary;
  if (root.converged()) solution.residual = std::max(change, root.summary.residual);
  return solution;
}

// Near the separability threshold the coarsest nodes may be on its other side, and then the path
// is followed again on finer ones.
Solution SymmetricPath::Solve(const SoftmaxTask& task, double strong_ridge, Effort effort) {
  const SymmetricNodes& nodes = equations_.nodes();
  Solution solution(Status::kNotConverged);
  for (const int level : {0, nodes.rough_level()}) {
    steps_left_ = kMostPathSteps;
    Root root = last_root_ ? Correct(task, *last_root_, level, level, kAlongClassPath) : Root();
    if (!root.converged()) root = FromScratch(task, strong_ridge, level);
    last_root_ = root.converged() ? std::optional(root.unknowns) : std::nullopt;
    steps_left_ = kMostPathSteps;
    solution = Refine(task, root, level, effort);
    if (solution.status == Status::kOk) break;
  }
  return solution;
}

}  // namespace replicurve
