#include "validation/sgd/on_sample.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/lanes.h"
#include "base/numbers.h"

namespace replicurve {
namespace {

// velocity += share (w.x - y) x
REPLICURVE_VECTORISED void AddPoint(const double* point, double label, const double* weights,
                                    Eigen::Index size, double share, double* velocity) {
  double output = 0;
#pragma omp simd reduction(+ : output) simdlen(16)
  for (Eigen::Index k = 0; k < size; ++k) output += weights[k] * point[k];
  const double slope = share * (output - label);
#pragma omp simd
  for (Eigen::Index k = 0; k < size; ++k) velocity[k] += slope * point[k];
}

}  // namespace

void RequireFeasibleSgd(std::span<const Problem> problems, double dimension) {
  for (const SgdRun& run : SgdRun::ForAll(problems))
    run.RequireFeasible(dimension * run.sgd().batch);
}

LinearStudents TrainBySgd(const Sample& sample, std::span<const Problem> problems,
                          RandomStream& random, const StopPoint& stop_point) {
  const Eigen::MatrixXd& points = sample.inputs;
  LinearStudents students(points.rows(), problems.size());
  for (const SgdRun& run : SgdRun::ForAll(problems)) {
    const bool one_pass = std::isinf(run.problem().samples);
    Problem labelled = run.problem();
    labelled.samples = labelled.SamplesUsed();
    const Eigen::VectorXd labels = sample.Labels(labelled);
    const auto batch = static_cast<Eigen::Index>(run.sgd().batch);
    const double share = 1 / run.sgd().batch;
    Eigen::MatrixXd state = Eigen::MatrixXd::Zero(points.rows(), run.state_columns());
    Eigen::Index next = 0;
    const auto add_gradient = [&] {
      for (Eigen::Index drawn = 0; drawn < batch; ++drawn) {
        const Eigen::Index i = one_pass ? next++ : random.Below(labels.size());
        AddPoint(points.col(i).data(), labels(i), state.col(SgdRun::kWeights).data(), points.rows(),
                 share, state.col(SgdRun::kVelocity).data());
      }
    };
    const auto report = [&](std::size_t position, const Eigen::VectorXd& weights) {
      Quantities<double>& measured = students.training[position].emplace();
      if (!weights.allFinite()) {
        measured.test_mse = measured.excess_mse = measured.train_mse = kInfinity;
        return;
      }
      students.weights.col(static_cast<Eigen::Index>(position)) = weights;
      if (one_pass) return;  // Every point is new, so that is the test error.
      measured.train_mse =
          (points.leftCols(labels.size()).transpose() * weights - labels).array().square().mean();
    };
    run.Follow(state, add_gradient, report, stop_point);
  }
  return students;
}

SgdTrainer::SgdTrainer(std::vector<Problem> problems, Eigen::Index dimension)
    : problems_(std::move(problems)), dimension_(dimension) {
  RequireFeasibleSgd(problems_, static_cast<double>(dimension));
}

double SgdTrainer::Bytes() const {
  const double samples = std::ranges::max(problems_, {}, &Problem::samples).samples;
  return sizeof(double) * static_cast<double>(dimension_ + 10) *
         (samples + 2 * static_cast<double>(problems_.size()) + 4);
}

Students SgdTrainer::Train(const GaussianFeatures& features, RandomStream& random,
                           const StopPoint& stop_point) const {
  Sample sample = features.Draw(random);
  const Eigen::VectorXd scales = features.eigenvalues().cwiseSqrt();
  sample.inputs.array().colwise() *= scales.array();
  LinearStudents trained = TrainBySgd(sample, problems_, random, stop_point);
  for (Eigen::Index j = 0; j < trained.weights.cols(); ++j) {
    Quantities<double>& measured = *trained.training[j];
    if (std::isinf(measured.test_mse)) continue;
    measured.excess_mse =
        features.unlearnable() +
        (scales.cwiseProduct(trained.weights.col(j)) - sample.teacher).squaredNorm();
    measured.test_mse = measured.excess_mse + problems_[j].noise;
  }
  return {.outcomes = std::move(trained.training)};
}

}  // namespace replicurve
