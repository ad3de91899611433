#include "validation/train/explicit_students.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "linalg/dense.h"
#include "linalg/lapack.h"
#include "model/data/gram.h"
#include "validation/train/convex_student.h"
#include "validation/train/ridge_trainer.h"
#include "validation/train/spectral_filter.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// The problems that `wanted` selects, and their positions.
template <typename Predicate>
std::pair<std::vector<Problem>, std::vector<Index>> Select(std::span<const Problem> problems,
                                                           const Predicate& wanted) {
  std::pair<std::vector<Problem>, std::vector<Index>> selected;
  for (Index j = 0; j < std::ssize(problems); ++j) {
    if (!wanted(j)) continue;
    selected.first.push_back(problems[j]);
    selected.second.push_back(j);
  }
  return selected;
}

}  // namespace

std::vector<Trained> LinearStudents::TestedOn(
    const Eigen::Ref<const MatrixXd>& test_features) const {
  const MatrixXd outputs = test_features.transpose() * weights;
  std::vector<Trained> trained(training.size());
  for (Index j = 0; j < outputs.cols(); ++j)
    trained[j] = {training[j], outputs.col(j).array() + intercepts(j)};
  return trained;
}

LinearStudents TrainOnFeatures(Sample& sample, std::span<const Problem> problems,
                               const StopPoint& stop_point) {
  const Index dimension = sample.inputs.rows();
  const VectorXd unit = VectorXd::Ones(dimension);
  LinearStudents trained(dimension, problems.size());
  sample.teacher = VectorXd::Zero(dimension);

  const auto [direct, direct_at] =
      Select(problems, [&](Index j) { return RidgeTrainer::Solves(problems[j]); });
  const Students students =
      RidgeTrainer(direct, dimension).Fit(unit, sample, /*whitened=*/false, stop_point);
  for (Index i = 0; i < std::ssize(direct); ++i) {
    trained.training[direct_at[i]] = students.outcomes[i];
    if (students.outcomes[i]) trained.weights.col(direct_at[i]) = students.deviations.col(i);
  }

  const auto [filtered, filtered_at] = Select(
      problems, [&](Index j) { return problems[j].IsRidgeRegression() && !trained.training[j]; });
  const MatrixXd filtered_weights = FilterSpectrally(sample.inputs, sample, filtered, stop_point);
  for (Index i = 0; i < std::ssize(filtered); ++i) {
    if (filtered_weights.col(i).hasNaN()) continue;
    const Targets labels = sample.TargetsOf(filtered[i]);
    trained.weights.col(filtered_at[i]) = filtered_weights.col(i);
    MeasureTraining(filtered[i],
                    sample.inputs.leftCols(labels.size()).transpose() * filtered_weights.col(i),
                    labels, trained.training[filtered_at[i]].emplace());
  }

  const auto [convex, convex_at] =
      Select(problems, [&](Index j) { return !problems[j].IsRidgeRegression(); });
  if (!convex.empty()) {
    const Coordinates coordinates(unit, sample, SpannedSize(convex, dimension),
                                  convex.front().intercept);
    ConvexStudent student(coordinates, stop_point);
    for (const Index j : convex_at) {
      trained.training[j] = student.Train(problems[j], sample.TargetsOf(problems[j]),
                                          [&](const VectorXd& found, double intercept) {
                                            trained.weights.col(j) = found;
                                            trained.intercepts(j) = intercept;
                                            return Quantities<double>{.intercept = intercept};
                                          });
    }
  }
  return trained;
}

std::vector<Trained> TrainOnGramMatrix(const KernelModel& model, const Sample& sample,
                                       const Eigen::Ref<const MatrixXd>& test_points,
                                       std::span<const Problem> problems,
                                       const StopPoint& stop_point) {
  std::vector<Trained> trained(problems.size());
  std::map<double, std::vector<Index>> by_ridge;
  for (Index j = 0; j < std::ssize(problems); ++j) {
    if (RidgeTrainer::Solves(problems[j]) && std::isfinite(problems[j].ridge))
      by_ridge[problems[j].ridge].push_back(j);
  }
  if (by_ridge.empty()) return trained;

  // The kernel stays above the diagonal, and each factor is built below it.
  MatrixXd gram = GramMatrix(model.kernel, sample.inputs);
  const VectorXd diagonal = gram.diagonal();
  const double norm = gram.norm();
  MatrixXd coefficients = MatrixXd::Zero(gram.rows(), std::ssize(problems));
  for (const auto& [ridge, positions] : by_ridge) {
    stop_point();
    std::vector<Index> sizes;
    for (const Index j : positions) sizes.push_back(static_cast<Index>(problems[j].samples));
    const Index largest = std::ranges::max(sizes);
    auto factor = gram.topLeftCorner(largest, largest);
    MirrorUpper(factor);
    factor.diagonal() = diagonal.head(largest).array() + ridge;
    if (!FactorAccurately(factor, ridge, norm + ridge)) continue;
    MatrixXd columns = MatrixXd::Zero(largest, std::ssize(positions));
    for (Index i = 0; i < columns.cols(); ++i)
      columns.col(i).head(sizes[i]) = sample.Labels(problems[positions[i]]);
    const MatrixXd labels = columns;
    SolveNested(factor, sizes, 0, columns);
    for (Index i = 0; i < columns.cols(); ++i) {
      const auto size = static_cast<double>(sizes[i]);
      const double train_mse = (ridge * columns.col(i)).squaredNorm() / size;
      coefficients.col(positions[i]).head(largest) = columns.col(i);
      trained[positions[i]].training = {
          .train_mse = train_mse,
          .train_loss = train_mse / 2,
          .free_energy = ridge * columns.col(i).dot(labels.col(i)) / (2 * size)};
    }
  }

  constexpr Index kBlock = 128;
  MatrixXd outputs(test_points.cols(), coefficients.cols());
  for (Index first = 0; first < outputs.rows(); first += kBlock) {
    stop_point();
    const Index count = std::min(kBlock, outputs.rows() - first);
    outputs.middleRows(first, count) =
        KernelMatrix(model.kernel, test_points.middleCols(first, count), sample.inputs) *
        coefficients;
  }
  for (Index j = 0; j < outputs.cols(); ++j) trained[j].outputs = outputs.col(j);
  return trained;
}

}  // namespace replicurve
