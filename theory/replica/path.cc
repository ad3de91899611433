#include "theory/replica/path.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/numbers.h"
#include "theory/numerics/continuation.h"

namespace replicurve {
namespace {

constexpr NewtonOptions kAtTarget = {.tolerance = 2e-11, .acceptable = 1e-9};
// A weak student's intercept may have to climb the tail of a narrow peak, a factor of e each step.
constexpr NewtonOptions kAtEndOfPath = {
    .tolerance = kAtTarget.tolerance, .acceptable = kAtTarget.acceptable, .max_iterations = 40};

constexpr NewtonOptions kOnTheWay = {.tolerance = 2e-4, .acceptable = 1e-3};

// A path or a sweep moves in the logarithms of these, and last in the homotopy.
using Direction = Eigen::Vector<double, 7>;

std::array<double, 6> ScalesOf(const ReducedProblem& reduced) {
  const Problem& problem = reduced.problem;
  return {problem.samples,    problem.ridge,         problem.noise,
          problem.penalty.l1, problem.temperature(), reduced.blur};
}

Direction Between(const ReducedProblem& from, const ReducedProblem& to) {
  const std::array before = ScalesOf(from);
  const std::array after = ScalesOf(to);
  Direction direction;
  for (int i = 0; i < std::ssize(before); ++i)
    direction(i) = before[i] == after[i] ? 0 : std::log(after[i]) - std::log(before[i]);
  direction(6) = to.homotopy - from.homotopy;
  return direction;
}

ReducedProblem Moved(ReducedProblem reduced, const Direction& by) {
  Problem& problem = reduced.problem;
  problem.samples *= std::exp(by(0));
  problem.ridge *= std::exp(by(1));
  problem.noise *= std::exp(by(2));
  problem.penalty.l1 *= std::exp(by(3));
  problem.Set(Hyperparameter::kTemperature, problem.temperature() * std::exp(by(4)));
  reduced.blur *= std::exp(by(5));
  reduced.homotopy += by(6);
  return reduced;
}

}  // namespace

Evaluation SaddlePath::EvaluateAt(const ReducedProblem& reduced, const Unknowns& unknowns) {
  if (!reduced.problem.penalty.none() && levels_.empty())
    levels_ = spectrum_.Levels(std::numeric_limits<std::size_t>::max());
  return Evaluate(spectrum_, levels_, reduced, unknowns);
}

double SaddlePath::StrongRidge(const Problem& problem) const {
  const double class_means = problem.teacher.law.is_mixture() ? spectrum_.signal() : 0;
  return 4 * (spectrum_.trace() * (1 + problem.temperature()) +
              problem.samples * spectrum_.largest_eigenvalue() * (1 + class_means));
}

SaddlePoint SaddlePath::Solve(const ReducedProblem& target) {
  SaddlePoint root = history_.empty() ? SaddlePoint() : FromHistory(target);
  if (!root.converged()) {
    history_.clear();
    root = FromScratch(target, target.points->has_rough_averages());
  }
  if (!root.converged() && target.points->has_rough_averages()) root = FromScratch(target, false);
  if (history_.size() == 3) history_.erase(history_.begin());
  if (root.converged()) history_.push_back({target, root.unknowns, root.summary});
  return root;
}

SaddlePoint SaddlePath::Correct(const ReducedProblem& reduced, const Unknowns& guess,
                                const NewtonOptions& options) {
  return SolveNewton([&](const Unknowns& x) { return EvaluateAt(reduced, x); }, guess, options);
}

// Extrapolates through those earlier solutions that lie on one line with the target.
SaddlePoint SaddlePath::FromHistory(const ReducedProblem& target) {
  const Direction ahead = Between(history_.back().reduced, target);
  std::vector<double> positions = {-1};
  std::vector<Unknowns> roots = {history_.back().unknowns};
  for (auto earlier = history_.rbegin() + 1; earlier != history_.rend(); ++earlier) {
    const Direction offset = Between(target, earlier->reduced);
    const double position = offset.dot(ahead) / ahead.squaredNorm();
    if (!((offset - position * ahead).norm() < 1e-9 && position < positions.back() - 0.3)) break;
    positions.push_back(position);
    roots.push_back(earlier->unknowns);
  }
  return Correct(target, PredictRoot<Unknowns>(positions, roots), kAtTarget);
}

// One parameter changes at a time, in an order that goes round the phase transitions: noise hides
// exact recovery, and a moderate ridge keeps the intercept's equation from being stiff.
SaddlePoint SaddlePath::FromScratch(const ReducedProblem& target, bool rough) {
  const Problem& goal = target.problem;
  // A constraint or the zero-one loss sees only the direction of the weights, so no ridge makes it
  // easy. Its path starts from few samples instead.
  const bool scale_free = goal.loss.AtLabel(1).piecewise_constant();
  const double label_size =
      goal.teacher.classifies() ? 1 : std::sqrt(spectrum_.signal() + goal.noise);
  ReducedProblem last = target;
  last.averaging.rough = rough;
  ReducedProblem next = last;
  next.homotopy = 0;
  if (goal.IsLinearRegression())
    next.problem.noise = std::max(goal.noise, 1e-2 * spectrum_.signal());
  if (target.blur > 0) next.blur = 1e-2;
  if (!goal.penalty.none()) {
    const double gradient =
        std::sqrt(goal.samples * spectrum_.trace() / spectrum_.rank()) * std::min(label_size, 1.0);
    next.problem.penalty.l1 = std::min(goal.penalty.l1, 0.01 * gradient);
  }
  Waypoint path = Begin(next, scale_free);
  if (target.homotopy > 0) {
    next = path.reduced;
    if (!scale_free) next.problem.ridge = spectrum_.trace() / 10;
    path = Walk(path, next);
    next.homotopy = 1;
    path = Walk(path, next);
  }
  next.problem.samples = goal.samples;
  next.problem.ridge = goal.ridge;
  path = goal.ridge > 0 ? Walk(path, next) : RemoveRidge(path);
  next.problem.penalty.l1 = goal.penalty.l1;
  path = Walk(Walk(path, next), last);
  if (!path.reached()) return {.summary = path.summary};
  SaddlePoint root = Correct(target, path.unknowns, kAtEndOfPath);
  root.summary.steps += path.summary.steps;
  return root;
}

SaddlePath::Waypoint SaddlePath::Begin(ReducedProblem easy, bool scale_free) {
  Problem& problem = easy.problem;
  if (scale_free) {
    problem.samples =
        std::min(problem.samples, 0.1 * spectrum_.trace() / spectrum_.largest_eigenvalue());
  } else {
    problem.ridge = StrongRidge(problem);
  }
  for (int attempt = 1;; ++attempt) {
    const double v = spectrum_.trace() / problem.ridge;
    const double q =
        scale_free ? 0.01 * (problem.temperature() > 0 ? problem.temperature() * v : 1) : v * v;
    const bool linear = problem.IsLinearRegression();
    Unknowns unknowns(std::log(v), 0, std::log(linear ? spectrum_.signal() + problem.noise : q), 0);
    for (int i = 0; i < 2; ++i) unknowns = EvaluateAt(easy, unknowns).next;
    const SaddlePoint root = Correct(easy, unknowns, kOnTheWay);
    if (root.converged() || attempt == 12) return {easy, root.unknowns, root.summary};
    if (scale_free) {
      problem.samples /= 10;
    } else {
      problem.ridge *= 100;
    }
  }
}

// Along a straight line in the logarithms.
SaddlePath::Waypoint SaddlePath::Walk(const Waypoint& from, const ReducedProblem& to) {
  if (!from.reached()) return from;
  const Direction whole = Between(from.reduced, to);
  const double length = whole.norm();
  if (!(length > 0)) return {to, from.unknowns, from.summary};
  const auto equations_at = [&](double s) {
    return [this, reduced = Moved(to, whole * (s / length))](const Unknowns& x) {
      return EvaluateAt(reduced, x);
    };
  };
  SaddlePoint root = FollowRoot(equations_at, from.unknowns, length, kOnTheWay);
  root.summary.steps += from.summary.steps;
  return {to, root.unknowns, root.summary};
}

// Lowers the ridge until the unpenalised solution is within Newton's reach.
SaddlePath::Waypoint SaddlePath::RemoveRidge(Waypoint from) {
  for (int attempt = 1;; ++attempt) {
    ReducedProblem next = from.reduced;
    next.problem.ridge *= 1e-3;
    from = Walk(from, next);
    if (!from.reached()) return from;
    next.problem.ridge = 0;
    SaddlePoint root = Correct(next, from.unknowns, kOnTheWay);
    from.summary.steps = root.summary.steps += from.summary.steps;
    if (root.converged() || attempt == 60) return {next, root.unknowns, root.summary};
  }
}

}  // namespace replicurve
