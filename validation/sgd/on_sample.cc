#include "validation/sgd/on_sample.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/lanes.h"
#include "base/numbers.h"

namespace replicurve {
namespace {

struct LabelledPoint {
  const double* features;
  double label;
};

// velocity += share sum (w.x - y) x, over a few points that are read side by side.
template <std::size_t Count>
void AddPoints(const LabelledPoint* points, const double* weights, std::size_t size, double share,
               double* velocity) {
  struct Sum {
    Lanes lanes;
  };
  std::array<Sum, Count> sums{};
  const std::size_t whole = size - size % kLanes;
  for (std::size_t k = 0; k < whole; k += kLanes) {
    for (std::size_t i = 0; i < Count; ++i)
      sums[i].lanes += LanesAt(weights + k).lanes * LanesAt(points[i].features + k).lanes;
  }
  std::array<double, Count> slopes{};
  std::array<const double*, Count> features{};
  for (std::size_t i = 0; i < Count; ++i) {
    features[i] = points[i].features;
    const double output = std::inner_product(weights + whole, weights + size, features[i] + whole,
                                             Total(sums[i].lanes));
    slopes[i] = share * (output - points[i].label);
  }
#pragma omp simd
  for (std::size_t k = 0; k < size; ++k) {
    double sum = velocity[k];
    for (std::size_t i = 0; i < Count; ++i) sum += slopes[i] * features[i][k];
    velocity[k] = sum;
  }
}

constexpr std::size_t kSideBySide = 4;

REPLICURVE_VECTORISED void AddPoints(std::span<const LabelledPoint> points, const double* weights,
                                     std::size_t size, double share, double* velocity) {
  if (points.size() == kSideBySide)
    return AddPoints<kSideBySide>(points.data(), weights, size, share, velocity);
  for (const LabelledPoint& point : points) AddPoints<1>(&point, weights, size, share, velocity);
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
    const auto batch = static_cast<std::size_t>(run.sgd().batch);
    const double share = 1 / run.sgd().batch;
    Eigen::MatrixXd state = Eigen::MatrixXd::Zero(points.rows(), run.state_columns());
    Eigen::Index next = 0;
    const auto draw = [&] {
      const Eigen::Index i = one_pass ? next++ : random.Below(labels.size());
      return LabelledPoint{points.col(i).data(), labels(i)};
    };
    const auto add_gradient = [&] {
      std::array<LabelledPoint, kSideBySide> room{};
      for (std::size_t first = 0; first < batch; first += kSideBySide) {
        const std::span drawn = std::span(room).first(std::min(kSideBySide, batch - first));
        std::ranges::generate(drawn, draw);
        AddPoints(drawn, state.col(SgdRun::kWeights).data(), points.rows(), share,
                  state.col(SgdRun::kVelocity).data());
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
