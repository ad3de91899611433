#include "theory/real_data/convex/solver.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/threads/parallel.h"
#include "base/threads/step_counter.h"
#include "linalg/lapack.h"
#include "model/ridge_choice.h"
#include "theory/real_data/convex/checks.h"
#include "theory/real_data/convex/pairs.h"

namespace replicurve {
namespace {

// The first leaves the errors right to about 0.1%, which is well within the method's accuracy. The
// others serve to compare ridges, and as a start.
constexpr double kFieldTolerance = 3e-4;
constexpr double kSearchTolerance = 3e-3;
constexpr double kStartTolerance = 0.1;

Eigen::Index FieldsPerSite(const DataSet& data) {
  return std::max<Eigen::Index>(data.labels.cols() - 1, 1);
}

Design DesignWithinMemory(const DataSet& data, const Learner& learner, int threads) {
  RequireMemory(ConvexPoolSolver::Bytes(data, learner), "the cavity method",
                "--method measured needs less, and --pool N takes fewer rows");
  return {data, learner, FieldsPerSite(data), threads};
}

}  // namespace

bool ConvexPoolSolver::Covers(const DataSet& data, const Learner& learner, const PoolPoint& point) {
  const double ridge = point.ridge.value_or(1);
  return (data.labels.cols() == 1 || learner.IsSoftmaxOn(data)) && std::isfinite(ridge) &&
         (ridge > 0 || !Design::CostFor(data, learner, 1).by_gram);
}

// The few sites on a kink decide every v, which therefore fluctuates; on the whole pool they make
// the equations jump. A classifier without any penalty may have no minimum. The mean of a loss
// that grows exponentially lies in tails that are not Gaussian.
bool ConvexPoolSolver::MayHold(const DataSet& data, const Learner& learner,
                               const PoolPoint& point) {
  const bool on_margins = learner.IsClassifierOn(data);
  const Loss loss = (on_margins ? learner.loss.OnMargins() : learner.loss)
                        .AtLabel(on_margins ? 1 : data.labels(0, 0));
  const bool degenerate = learner.penalty.none()
                              ? on_margins && point.ridge == 0
                              : point.samples == static_cast<double>(data.size());
  return Covers(data, learner, point) && !degenerate && !loss.kinked() &&
         std::isfinite(loss.growth()) && !LacksClasses(data, point.samples);
}

double ConvexPoolSolver::Work(const DataSet& data, const Learner& learner) {
  constexpr double kSweeps = 10;
  const auto outputs = static_cast<double>(FieldsPerSite(data));
  const double per_site = outputs == 1 ? 1e5 : 2e6 + 2e5 * Square(outputs);
  return kSweeps * (Design::CostFor(data, learner, FieldsPerSite(data)).work +
                    per_site * static_cast<double>(data.size()));
}

double ConvexPoolSolver::Bytes(const DataSet& data, const Learner& learner) {
  constexpr double kBlocksPerSite = 100;  // Most are the history of the iteration.
  const Eigen::Index outputs = FieldsPerSite(data);
  return Design::CostFor(data, learner, outputs).bytes +
         kBlocksPerSite * sizeof(double) * static_cast<double>(data.size() * outputs * outputs);
}

ConvexPoolSolver::ConvexPoolSolver(const DataSet& data, const Learner& learner, int threads,
                                   const Monitor& monitor)
    : pool_(data),
      learner_(learner),
      monitor_(monitor),
      threads_(ThreadsFor(threads)),
      merged_(data),
      data_(merged_.counts.isOnes() ? data : distinct_.emplace(data.Subset(merged_.rows))),
      design_(DesignWithinMemory(data_, learner, threads_)),
      losses_(design_.outputs > 1 ? LossesOfSoftmax(data_, merged_.counts)
                                  : LossesOfOneOutput(data_, merged_.counts, learner, design_)) {}

// A point starts from a rough solution at the nearest rung of a ladder of sizes, which its
// neighbours share. Starting from a neighbour itself would make its digits depend on the sweep.
std::vector<PoolSolution> ConvexPoolSolver::Solve(std::span<const PoolPoint> points) const {
  constexpr double kRungRatio = 3;
  const auto size = static_cast<double>(pool_.size());
  std::map<std::pair<double, std::optional<double>>, std::vector<std::size_t>> by_rung;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto& [samples, ridge] = points[i];
    const double steps = std::floor(std::log(size / samples) / std::log(kRungRatio));
    by_rung[{ridge ? size / std::pow(kRungRatio, steps + 0.5) : samples, ridge}].push_back(i);
  }
  const std::vector rungs(by_rung.begin(), by_rung.end());
  const int workers = static_cast<int>(std::clamp<double>(
      std::min<double>(MemoryLimit() / 2 / Bytes(data_, learner_), std::ssize(rungs)), 1,
      threads_));
  const BlasThreads blas(threads_ / workers);
  std::vector<PoolSolution> solutions(points.size());
  StepCounter progress(monitor_, "solving", points.size());
  const StopPoint stop_point = [&] { progress.Advance(0); };
  ParallelFor(rungs.size(), workers, [&](std::size_t r) {
    const auto& [rung, ridge] = rungs[r].first;
    CavityFields start = losses_->Guess();
    if (ridge) {
      if (auto rough = FindFixedPoint(ProblemAt(rung, *ridge, stop_point), start, kStartTolerance))
        start = std::move(rough->fields);
    }
    for (const std::size_t i : rungs[r].second) {
      solutions[i] = ridge ? SolveAt(points[i].samples, *ridge, start, stop_point)
                           : AtBestRidge(points[i].samples, stop_point);
      progress.Advance();
    }
  });
  return solutions;
}

CavityProblem ConvexPoolSolver::ProblemAt(double samples, double ridge,
                                          const StopPoint& stop_point) const {
  return {design_, *losses_,  data_.size(), samples / static_cast<double>(pool_.size()),
          ridge,   stop_point};
}

PoolSolution ConvexPoolSolver::SolveAt(double samples, double ridge, const CavityFields& start,
                                       const StopPoint& stop_point) const {
  PoolSolution solution{.status = Status::kNotConverged, .method = Method::kCavity, .ridge = ridge};
  const CavityProblem problem = ProblemAt(samples, ridge, stop_point);
  const std::optional<FixedPoint> state = FindFixedPoint(problem, start, kFieldTolerance);
  if (!state) return solution;
  static_cast<Quantities<double>&>(solution) = losses_->Measure(state->fields);
  const Eigen::ArrayXd& counts = merged_.counts;
  if (!data_.classifies()) {
    solution.test_r2 = 1 - solution.test_mse / pool_.LabelVariance();
  } else if (design_.outputs == 1) {
    const Eigen::ArrayXd labels = data_.labels.col(0);
    solution.test_auc = CavityAuc(*state, labels, counts);
    if (std::isfinite(solution.test_brier)) {
      solution.calibration_slope =
          CavityCalibrationSlope(*state, labels, counts) / learner_.loss.OnMargins().logit_scale();
    }
  }
  // A rate of far less than one row comes from the far tails alone, which are not Gaussian.
  const double wrong_rows = solution.test_error_rate * counts.sum();
  const bool holds = !(wrong_rows > 0 && wrong_rows < 0.1) && !LacksClasses(pool_, samples) &&
                     DeparturesAt(problem, *state, counts).Judge(pool_) == Soundness::kSound;
  solution.status = holds ? Status::kOk : Status::kApproximate;
  return solution;
}

// Walks down from a ridge that leaves little but the intercept, each solution starting the next,
// until two decades have gained nothing.
PoolSolution ConvexPoolSolver::AtBestRidge(double samples, const StopPoint& stop_point) const {
  constexpr int kStepsPerDecade = 4;
  constexpr int kDecades = 12;
  const bool by_loss = learner_.IsClassifierOn(data_) || !learner_.loss.even();
  std::vector<RidgeTrial> tried;
  CavityFields fields = losses_->Guess();
  CavityFields best_fields = fields;
  double best = kNan;
  for (int step = 0; step <= kStepsPerDecade * kDecades; ++step) {
    const double ridge = 10 * samples * design_.scale * std::pow(0.1, 1.0 * step / kStepsPerDecade);
    if (ridge < best / 100 && ridge < 0.1 * design_.scale) break;
    auto state = FindFixedPoint(ProblemAt(samples, ridge, stop_point), fields, kSearchTolerance);
    if (!state) continue;
    fields = std::move(state->fields);
    const Quantities<double> found = losses_->Measure(fields);
    const double error = std::isfinite(found.test_brier) ? found.test_brier
                         : by_loss                       ? found.test_loss
                                                         : found.test_mse;
    tried.push_back({ridge, error, found.test_error_rate});
    best = ChooseRidge(pool_, samples, tried);
    if (best == ridge) best_fields = fields;
  }
  if (std::isnan(best)) return {.status = Status::kNotConverged, .method = Method::kCavity};
  return SolveAt(samples, best, best_fields, stop_point);
}

}  // namespace replicurve
