// A committee machine's learning curve, from one integration of its equations.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/refuse.h"
#include "base/threads/parallel.h"
#include "replicurve/committee.h"
#include "theory/committee/equations.h"
#include "theory/committee/integrator.h"

namespace replicurve {
namespace {

constexpr double kLongestTime = 1e15;
constexpr std::string_view kIntegrating = "integrating";

// A unit of the teacher has Q = 1. Beyond the first of these a student's may be running away.
// Beyond the second it has, and the equations begin to lose digits.
constexpr double kSuspectNorm = 10;
constexpr double kRunawayNorm = 1e6;

// The largest Q_ii, leaving out as many as the student has units to spare. With noisy labels, two
// spare units that cancel each other drift outwards at any step, and do no harm.
double NeededNorm(Eigen::VectorXd norms, int teacher_units) {
  std::ranges::sort(norms);
  return norms(std::min<Eigen::Index>(norms.size(), teacher_units) - 1);
}

class Trajectory {
 public:
  Trajectory(const CommitteeMachine& machine, int threads, const Monitor& monitor, double last_time)
      : machine_(machine),
        monitor_(monitor),
        last_time_(last_time),
        equations_(machine, ThreadsFor(threads)),
        integrator_([this](auto state, auto rates) { equations_.Rates(state, rates); },
                    equations_.Start(),
                    0.1 / (machine.student_units + machine.step * (1 + machine.noise))) {}

  // Times must not decrease from call to call.
  CommitteeSolution At(double time) {
    AdvanceTo(time);
    if (status_ != Status::kOk) return {.status = status_};
    double excess = equations_.ExcessError(integrator_.state());
    if (excess < CommitteeSolution::kResolution) excess = 0;
    OrderParameters order = equations_.OrderOf(integrator_.state());
    const double specialisation = order.Specialisation();
    return {Status::kOk, machine_.noise + excess, excess, specialisation, std::move(order)};
  }

  // Goes on to see whether the weights grow without bound. Q then rises as t^(2/3).
  bool RunsAway() {
    constexpr double kLeastGrowth = 1.1;  // As the time doubles.
    for (double norm = 0; status_ == Status::kOk && Norm() > kLeastGrowth * norm;) {
      norm = Norm();
      AdvanceTo(2 * integrator_.time());
    }
    return status_ == Status::kDiverges;
  }

 private:
  double Norm() {
    return NeededNorm(equations_.Norms(integrator_.state()), machine_.teacher_units);
  }

  // The plateau ends when the start's asymmetry has grown, so a small one must be resolved.
  [[nodiscard]] Integrator::Tolerance Tolerance() const {
    constexpr double kAccuracy = 1e-9;
    const double accuracy =
        machine_.overlap > 0 ? std::min(kAccuracy, 1e-4 * machine_.overlap) : kAccuracy;
    return {equations_.Tolerances(integrator_.state(), accuracy), accuracy};
  }

  // Without noise, a student that has no error left has no gradient either.
  bool HasLearnt() {
    return machine_.noise == 0 &&
           equations_.ExcessError(integrator_.state()) < CommitteeSolution::kResolution / 4;
  }

  void AdvanceTo(double time) {
    constexpr double kMostEvaluations = 2e6;  // Between two points.
    constexpr int kStepsBetweenChecks = 8;
    const double budget = integrator_.evaluations() + kMostEvaluations;
    while (status_ == Status::kOk && !learnt_ && !integrator_.at_rest() &&
           integrator_.time() < time) {
      if (!integrator_.StepTowards(time, Tolerance()) || integrator_.evaluations() > budget) {
        status_ = Status::kNotConverged;
      } else if (equations_.Norms(integrator_.state()).maxCoeff() > kRunawayNorm) {
        status_ = Norm() > kSuspectNorm ? Status::kDiverges : Status::kOutOfRange;
      }
      if (++steps_ % kStepsBetweenChecks != 0) continue;
      learnt_ = HasLearnt();
      if (monitor_.step)
        monitor_.step(kIntegrating,
                      std::min(std::log1p(integrator_.time()) / std::log1p(last_time_), 1.0));
    }
  }

  CommitteeMachine machine_;
  const Monitor& monitor_;
  double last_time_;
  CommitteeEquations equations_;
  Integrator integrator_;
  Status status_ = Status::kOk;
  std::size_t steps_ = 0;
  bool learnt_ = false;
};

}  // namespace

void Check(const CommitteeMachine& machine, std::span<const double> sample_ratios) {
  Check(machine);
  for (const double ratio : sample_ratios) {
    if (!(ratio >= 0 && ratio * machine.step / machine.batch <= kLongestTime))
      Refuse(
          "a committee's samples per dimension, times its step over its batch, must be from 0 to "
          "{:g}, not {:g}",
          kLongestTime, ratio * machine.step / machine.batch);
  }
}

std::vector<CommitteeSolution> SolveCommittee(const CommitteeMachine& machine,
                                              std::span<const double> sample_ratios, int threads,
                                              const Monitor& monitor) {
  Check(machine, sample_ratios);
  std::vector<CommitteeSolution> solutions(sample_ratios.size());
  if (solutions.empty()) return solutions;
  const auto time_of = [&](std::size_t point) {
    return sample_ratios[point] * machine.step / machine.batch;
  };
  std::vector<std::size_t> points(solutions.size());
  std::iota(points.begin(), points.end(), 0);
  std::ranges::sort(points, {}, time_of);

  Trajectory trajectory(machine, threads, monitor, time_of(points.back()));
  for (const std::size_t point : points) solutions[point] = trajectory.At(time_of(point));
  if (monitor.step) monitor.step(kIntegrating, 1);

  const auto is_suspect = [&](const CommitteeSolution& solution) {
    return solution.status == Status::kOk &&
           NeededNorm(solution.order.q.diagonal(), machine.teacher_units) > kSuspectNorm;
  };
  if (std::ranges::any_of(solutions, is_suspect) && trajectory.RunsAway()) {
    for (CommitteeSolution& solution : solutions) {
      if (is_suspect(solution)) solution.status = Status::kDiverges;
    }
  }
  return solutions;
}

}  // namespace replicurve
