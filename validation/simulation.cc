#include "replicurve/simulation.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <memory>
#include <tuple>
#include <utility>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/refuse.h"
#include "base/threads/parallel.h"
#include "replicurve/coverage.h"
#include "validation/classes/class_trial.h"
#include "validation/data/finite_levels.h"
#include "validation/sgd/on_sample.h"
#include "validation/sgd/one_pass.h"
#include "validation/statistics/student_means.h"
#include "validation/train/architecture_trial.h"
#include "validation/train/iterative_trainer.h"
#include "validation/train/perturbed_copies.h"
#include "validation/train/ridge_trainer.h"
#include "validation/trials/threads.h"
#include "validation/trials/trials.h"

namespace replicurve {
namespace {

double LargestSize(const Experiment& experiment) {
  if (experiment.problems.empty() || experiment.scale == 0) {
    Refuse("an experiment needs a problem, and a scale of at least 1");
  }
  const auto [input_noise, dropout] = experiment.perturbation;
  if (!(input_noise >= 0 && std::isfinite(input_noise) && dropout >= 0 && dropout < 1))
    Refuse("the input noise must be at least 0, and the dropout from 0 to below 1");
  const auto shared = [](const Problem& one) {
    return std::tuple(one.teacher.law.is_mixture(), one.teacher.balance, one.teacher.prior,
                      one.teacher.density, one.intercept, one.bayes(), one.sgd() != nullptr,
                      std::isinf(one.samples), one.teacher.law.many_classes() != nullptr);
  };
  for (const Problem& problem : experiment.problems) {
    Check(experiment.spectrum, problem,
          {.kernel = experiment.kernel && !experiment.twin,
           .random_features = experiment.features.has_value(),
           .perturbed = experiment.perturbation.changes_inputs(),
           .by_mode = problem.sgd() != nullptr && !experiment.watched_levels.empty(),
           .simulated = true});
    if (shared(problem) != shared(experiment.problems.front())) {
      Refuse("problems of one experiment must share their inputs' law and their kind of student");
    }
    if (problem.sgd() != nullptr && experiment.scale != 1)
      Refuse("SGD cannot be scaled up, since its noise depends on the size of each mode");
    const bool one_pass = problem.sgd() != nullptr && std::isinf(problem.samples);
    if (!one_pass && (!IsWhole(problem.samples) || problem.samples < 1)) {
      Refuse("a simulation needs a whole, positive number of samples, not {}", problem.samples);
    }
  }
  return std::ranges::max(experiment.problems, {}, &Problem::samples).samples;
}

void RequireSampleFits(double dimension, double samples) {
  RequireMemory(sizeof(double) * (dimension + 3) * samples,
                fmt::format("a sample of {} points in {} dimensions", samples, dimension));
}

GaussianFeatures FeaturesOf(const Experiment& experiment) {
  const double unscaled_size = LargestSize(experiment);
  const Problem& first = experiment.problems.front();
  double listed = ListedLevels(first.bayes() ? 4 * unscaled_size : unscaled_size);
  for (const std::size_t level : experiment.watched_levels) {
    if (static_cast<double>(level) >= experiment.spectrum.level_count()) {
      Refuse("there is no level {}; the last is {}", level + 1, experiment.spectrum.level_count());
    }
    listed = std::max(listed, static_cast<double>(level + 1));
  }
  const auto scale = static_cast<double>(experiment.scale);
  const double size = scale * unscaled_size;
  const Spectrum& spectrum = experiment.spectrum;
  RequireSampleFits(std::isinf(spectrum.rank()) ? (experiment.kernel ? 1 : listed)
                                                : std::min(spectrum.rank(), spectrum.level_count()),
                    size);

  std::vector<Level> levels = FiniteLevels(spectrum, static_cast<std::size_t>(listed));
  if (first.bayes() && std::isinf(spectrum.rank())) {  // Modes so weak are not learned at all.
    levels.pop_back();
    levels.back().eigenvalue = 0;
  }
  for (Level& level : levels) {
    level.eigenvalue /= scale;
    level.multiplicity *= scale;
  }
  const bool sparse = std::ranges::any_of(
      experiment.problems, [](const Problem& problem) { return !problem.penalty.none(); });
  const auto basis = sparse || experiment.perturbation.dropout > 0 || first.bayes() ||
                             first.teacher.prior != Prior::kNone
                         ? GaussianFeatures::Basis::kOriginal
                         : GaussianFeatures::Basis::kTurned;
  RequireSampleFits(GaussianFeatures::Dimension(levels, size, basis), size);
  return {std::move(levels), static_cast<Eigen::Index>(size), first.teacher, basis};
}

std::unique_ptr<Trainer> TrainerFor(const Experiment& experiment, Eigen::Index dimension) {
  std::vector<Problem> problems = experiment.problems;
  for (Problem& problem : problems) problem.samples *= static_cast<double>(experiment.scale);

  if (problems.front().sgd() != nullptr)
    return std::make_unique<SgdTrainer>(std::move(problems), dimension);
  const bool ridge_regression = std::ranges::all_of(problems, RidgeTrainer::Solves);
  if (!ridge_regression && !experiment.watched_levels.empty())
    Refuse("errors by mode are for ridge regression only");
  if (Perturbation perturbation = experiment.perturbation; perturbation.changes_inputs()) {
    perturbation.input_noise /= static_cast<double>(experiment.scale);  // As the eigenvalues are.
    return std::make_unique<PerturbedTrainer>(std::move(problems), perturbation, dimension);
  }
  if (ridge_regression) return std::make_unique<RidgeTrainer>(problems, dimension);
  return std::make_unique<IterativeTrainer>(std::move(problems), dimension);
}

// An experiment with its features and its trainer.
class PreparedExperiment {
 public:
  explicit PreparedExperiment(const Experiment& experiment) : experiment_(experiment) {
    static_cast<void>(LargestSize(experiment));
    if (OnePassTrial::Runs(experiment)) {
      one_pass_.emplace(experiment);
    } else if (experiment.problems.front().teacher.law.many_classes() != nullptr) {
      classes_.emplace(experiment);
    } else if (experiment.features || (experiment.kernel && !experiment.twin)) {
      if (experiment.scale != 1 || !experiment.watched_levels.empty()) {
        Refuse(
            "scaling up and errors by mode are for Gaussian features, not for real kernels or "
            "random features");
      }
      architecture_.emplace(experiment);
    } else {
      features_.emplace(FeaturesOf(experiment));
      trainer_ = TrainerFor(experiment, features_->dimension());
    }
  }

  [[nodiscard]] double WorkBytes() const {
    if (one_pass_) return one_pass_->Bytes();
    if (classes_) return classes_->Bytes();
    return trainer_ ? trainer_->Bytes() : architecture_->Bytes();
  }
  [[nodiscard]] std::size_t deviations() const {
    return experiment_.problems.size() * (features_ ? features_->dimension() : 0);
  }
  [[nodiscard]] double ResultBytes() const {
    return static_cast<double>(sizeof(Outcome) * experiment_.problems.size() +
                               sizeof(double) * deviations());
  }

  [[nodiscard]] Students Run(RandomStream& random, const StopPoint& stop_point) const {
    if (one_pass_) return one_pass_->Run(random, stop_point);
    if (classes_) return classes_->Run(random, stop_point);
    return trainer_ ? trainer_->Train(*features_, random, stop_point)
                    : architecture_->Run(random, stop_point);
  }

  void Add(Students students, StudentMeans& of_experiment) const {
    of_experiment.Add(std::move(students), features_ ? &*features_ : nullptr, experiment_);
  }

 private:
  const Experiment& experiment_;
  std::optional<GaussianFeatures> features_;
  std::unique_ptr<Trainer> trainer_;
  std::optional<ArchitectureTrial> architecture_;
  std::optional<OnePassTrial> one_pass_;
  std::optional<ClassTrial> classes_;
};

int ThreadsThatFit(const std::deque<PreparedExperiment>& prepared,
                   const SimulationOptions& options) {
  double work_bytes = 0;
  double result_bytes = 0;
  for (const PreparedExperiment& one : prepared) {
    work_bytes = std::max(work_bytes, one.WorkBytes());
    result_bytes += one.ResultBytes();
  }
  return TrialThreads(work_bytes + (kWaitingResults + 1) * result_bytes, options);
}

}  // namespace

Simulation Simulate(std::span<const Experiment> experiments, const SimulationOptions& options,
                    const Monitor& monitor) {
  std::deque<PreparedExperiment> prepared;  // They do not move.
  std::vector<StudentMeans> means;
  std::size_t size = 0;
  for (const Experiment& experiment : experiments) {
    size += experiment.problems.size() + prepared.emplace_back(experiment).deviations();
    // Perturbations group the same problems differently. Counting them into the size keeps a
    // checkpoint of another grouping from being resumed.
    if (experiment.perturbation != experiments.front().perturbation) ++size;
    means.emplace_back(experiment);
  }

  // Each trial runs every experiment, so that an interruption leaves them equally far along.
  const auto run = [&](std::size_t index, const StopPoint& stop_point) {
    RandomStream random(options.seed, index);
    std::vector<Students> students;
    students.reserve(prepared.size());
    for (const PreparedExperiment& one : prepared) students.push_back(one.Run(random, stop_point));
    return students;
  };
  const auto add = [&](std::size_t /*index*/, std::vector<Students> students) {
    for (std::size_t i = 0; i < prepared.size(); ++i)
      prepared[i].Add(std::move(students[i]), means[i]);
  };
  Simulation simulation{.trials =
                            RunTrials({options.trials, ThreadsThatFit(prepared, options), size},
                                      monitor, means, run, add)};
  for (const StudentMeans& of_experiment : means)
    simulation.measurements.push_back(of_experiment.measurements());
  return simulation;
}

}  // namespace replicurve
