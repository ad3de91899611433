// In whitened coordinates let d be the student minus the teacher, and L = |d|^2 + noise. A point z
// has the residual e = z.d - its noise, and given that residual z is normal. So a batch of b new
// points has the gradient
//
//   sum_i e_i z_i = d Q + sqrt(L Q) (xi - d (d.xi + sqrt(noise) xi') / L),
//
// where Q is chi-squared with b degrees of freedom, and xi and xi' are standard normal. That is its
// exact law, and one normal vector serves a batch of any size.
//
// Within a level only the span of the run's few vectors matters. So a level of many modes has few
// coordinates: a step adds one, for the length of xi outside the others, and when they run out the
// level is turned so that the vectors need fewer again.

#include "validation/sgd/one_pass.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/lanes.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "linalg/dense.h"
#include "linalg/lapack.h"
#include "validation/data/finite_levels.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

double CoordinatesOf(const Level& level, const SgdRun& run) {
  const auto room = static_cast<double>(2 * run.state_columns() + 16);
  return level.eigenvalue > 0 ? std::min(level.multiplicity, room) : 0;
}

double CoordinatesOf(std::span<const Level> levels, const SgdRun& run) {
  double count = 0;
  for (const Level& level : levels) count += CoordinatesOf(level, run);
  return count;
}

// velocity += eigenvalue * (the batch's mean gradient)
REPLICURVE_VECTORISED void AddBatch(const double* deviation, const double* normal,
                                    const double* eigenvalues, Index size, double chi_squared,
                                    double batch, double noise, double noise_normal,
                                    double* velocity) {
  double loss = noise;
  double along = std::sqrt(noise) * noise_normal;
#pragma omp simd reduction(+ : loss, along)
  for (Index k = 0; k < size; ++k) {
    loss += deviation[k] * deviation[k];
    along += deviation[k] * normal[k];
  }
  if (loss == 0) return;
  const double scatter = std::sqrt(loss * chi_squared) / batch;
  const double drift = chi_squared / batch - scatter * (along / loss);
#pragma omp simd
  for (Index k = 0; k < size; ++k)
    velocity[k] += eigenvalues[k] * (drift * deviation[k] + scatter * normal[k]);
}

class FreshBatches {
 public:
  FreshBatches(std::span<const Level> levels, const SgdRun& run)
      : run_(run),
        eigenvalues_(static_cast<Index>(CoordinatesOf(levels, run))),
        normal_(VectorXd::Zero(eigenvalues_.size())),
        state_(MatrixXd::Zero(eigenvalues_.size(), run.state_columns())) {
    Index last = eigenvalues_.size();  // Levels of many modes fill the rows from the end.
    for (const Level& level : levels) {
      const auto rows = static_cast<Index>(CoordinatesOf(level, run));
      if (rows == 0) {
        unlearnable_ += level.power;
        continue;
      }
      const bool wide = static_cast<double>(rows) < level.multiplicity;
      const Index first = wide ? last -= rows : std::exchange(plain_rows_, plain_rows_ + rows);
      if (wide) wide_levels_.push_back({first, rows, level.multiplicity});
      eigenvalues_.segment(first, rows).setConstant(level.eigenvalue);
      state_(first, SgdRun::kWeights) = -std::sqrt(level.power);
    }
  }

  void Train(RandomStream& random, const StopPoint& stop_point, std::vector<Outcome>& outcomes) {
    const double noise = run_.problem().noise;
    const double batch = run_.sgd().batch;
    const auto add_gradient = [&] {
      random.FillNormal({normal_.data(), normal_.data() + plain_rows_});
      for (WideLevel& level : wide_levels_) Draw(level, random);
      const double chi_squared = batch == 1 ? Square(random.Normal()) : random.ChiSquared(batch);
      AddBatch(state_.col(SgdRun::kWeights).data(), normal_.data(), eigenvalues_.data(),
               state_.rows(), chi_squared, batch, noise + unlearnable_, random.Normal(),
               state_.col(SgdRun::kVelocity).data());
    };
    const auto report = [&](std::size_t position, const VectorXd& deviation) {
      const double excess =
          deviation.allFinite() ? deviation.squaredNorm() + unlearnable_ : kInfinity;
      outcomes[position] = {
          .test_mse = excess + noise, .excess_mse = excess, .train_mse = excess + noise};
    };
    run_.Follow(state_, add_gradient, report, stop_point);
  }

 private:
  struct WideLevel {
    Index first;
    Index rows;
    double modes;
    Index used = 1;  // The run's vectors are 0 in the further rows.
  };

  void Draw(WideLevel& level, RandomStream& random) {
    if (level.used == level.rows) {
      auto block = state_.middleRows(level.first, level.rows);
      const MatrixXd turned = QrFactorisation(block).r();
      block.setZero();
      level.used = block.cols();
      block.topRows(level.used) = turned;
      normal_.segment(level.first, level.rows).setZero();
    }
    double* const own = normal_.data() + level.first;
    random.FillNormal({own, own + level.used});
    own[level.used] = std::sqrt(random.ChiSquared(level.modes - static_cast<double>(level.used)));
    ++level.used;
  }

  const SgdRun& run_;
  VectorXd eigenvalues_;
  VectorXd normal_;
  MatrixXd state_;
  Index plain_rows_ = 0;
  std::vector<WideLevel> wide_levels_;
  double unlearnable_ = 0;
};

// The two levels that stand for an infinite spectrum's tail must stay almost unlearned.
std::vector<Level> LevelsFor(const Spectrum& spectrum, const SgdRun& run) {
  const Sgd& sgd = run.sgd();
  const double time = sgd.step_size * sgd.steps / (1 - sgd.momentum);
  for (std::size_t listed = 64;; listed += listed / 4) {
    std::vector<Level> levels = FiniteLevels(spectrum, listed);
    run.RequireFeasible(CoordinatesOf(levels, run));
    if (std::isfinite(spectrum.level_count()) ||
        std::max(levels.rbegin()[0].eigenvalue, levels.rbegin()[1].eigenvalue) * time < 0.02)
      return levels;
  }
}

// The modes of one draw of linear random features, and the teacher's power in each.
std::vector<Level> DrawProjection(const GaussianFeatures& inputs, RandomStream& random) {
  const auto width = static_cast<double>(inputs.samples());
  MatrixXd weights = inputs.Draw(random).inputs;
  weights.array().colwise() *= (inputs.eigenvalues().array() / width).sqrt();
  MatrixXd covariance = MatrixXd::Zero(weights.cols(), weights.cols());
  AddInnerProducts(covariance, weights);
  const auto [eigenvalues, modes] = SymmetricEigen(std::move(covariance));
  const VectorXd overlaps = modes.transpose() * (weights.transpose() * inputs.teacher());
  std::vector<Level> levels;
  double missed = inputs.teacher().squaredNorm();
  for (Index k = std::max<Index>(weights.cols() - weights.rows(), 0); k < weights.cols(); ++k) {
    if (eigenvalues(k) < 16 * kEpsilon * eigenvalues(weights.cols() - 1)) continue;
    levels.push_back({eigenvalues(k), Square(overlaps(k)) / eigenvalues(k)});
    missed -= levels.back().power;
  }
  levels.push_back({0, std::max(missed, 0.0) + inputs.unlearnable()});
  return levels;
}

}  // namespace

bool OnePassTrial::Runs(const Experiment& experiment) {
  const Problem& first = experiment.problems.front();
  const std::optional<RandomFeatures>& features = experiment.features;
  return first.sgd() != nullptr && std::isinf(first.samples) &&
         (!experiment.kernel || experiment.twin) &&
         (!features || (features->activation == Activation::kLinear && features->depth == 1));
}

OnePassTrial::OnePassTrial(const Experiment& experiment)
    : runs_(SgdRun::ForAll(experiment.problems)), problems_(experiment.problems.size()) {
  const Spectrum& spectrum = experiment.spectrum;
  if (const double width = experiment.features ? experiment.features->width : kInfinity;
      std::isfinite(width)) {
    RequireMemory(4 * sizeof(double) * width * width, fmt::format("{} random features", width));
    for (const SgdRun& run : runs_) run.RequireFeasible(width);
    projected_.emplace(FiniteLevels(spectrum, static_cast<std::size_t>(ListedLevels(width))),
                       static_cast<Index>(width));
    return;
  }
  for (const SgdRun& run : runs_) {
    std::vector<Level> needed = LevelsFor(spectrum, run);
    if (needed.size() > levels_.size()) levels_ = std::move(needed);
  }
}

double OnePassTrial::Bytes() const {
  const double width = projected_ ? static_cast<double>(projected_->samples()) : 0;
  double state = 0;
  for (const SgdRun& run : runs_) {
    state = std::max(state, (width + CoordinatesOf(levels_, run)) *
                                static_cast<double>(run.state_columns() + 3));
  }
  const double inputs = projected_ ? static_cast<double>(projected_->dimension()) : 0;
  return sizeof(double) * (state + width * (inputs + 4 * width));
}

Students OnePassTrial::Run(RandomStream& random, const StopPoint& stop_point) const {
  const std::vector<Level> drawn =
      projected_ ? DrawProjection(*projected_, random) : std::vector<Level>();
  Students students{.outcomes = std::vector<Outcome>(problems_)};
  for (const SgdRun& run : runs_)
    FreshBatches(projected_ ? drawn : levels_, run).Train(random, stop_point, students.outcomes);
  return students;
}

}  // namespace replicurve
