#include "validation/train/ridge_trainer.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "base/numbers.h"
#include "linalg/dense.h"
#include "linalg/lapack.h"
#include "replicurve/shift.h"

namespace replicurve {
namespace {

using Batch = RidgeTrainer::Batch;
using Eigen::Index;

using Eigen::MatrixXd;
using Eigen::VectorXd;

// Zeroes each column from its problem's size onwards. The first row is sample `first`.
void KeepOwnSamples(std::span<const Index> sizes, Index first, MatrixXd& columns) {
  for (Index j = 0; j < columns.cols(); ++j) {
    columns.col(j).tail(first + columns.rows() - sizes[j]).setZero();
  }
}

// The part of the labels that no student can explain.
MatrixXd LabelErrors(const Sample& sample, const Batch& batch) {
  const Index size = batch.sizes.back();
  MatrixXd errors(size, std::ssize(batch.sizes));
  for (Index j = 0; j < errors.cols(); ++j) {
    errors.col(j) =
        sample.unlearnable.head(size) + batch.noise_deviations[j] * sample.draws.noise.head(size);
  }
  return errors;
}

// At the minimum, ridge |w|^2 = prediction . residual, so the objective is label . residual / 2.
void Store(const Batch& batch, const MatrixXd& deviations, const MatrixXd& labels,
           const MatrixXd& residuals, Students& students) {
  for (Index j = 0; j < deviations.cols(); ++j) {
    const Index size = batch.sizes[j];
    const auto residual = residuals.col(j).head(size);
    students.deviations.col(batch.problems[j]) = deviations.col(j);
    students.outcomes[batch.problems[j]] = {
        .train_mse = residual.squaredNorm() / static_cast<double>(size),
        .train_loss = residual.squaredNorm() / static_cast<double>(2 * size),
        .free_energy = residual.dot(labels.col(j).head(size)) / static_cast<double>(2 * size)};
  }
}

void MeasureTest(const GaussianFeatures& features, const VectorXd& deviation,
                 const Problem& problem, Quantities<double>& measured) {
  measured.excess_mse = deviation.squaredNorm() + features.unlearnable();
  measured.test_mse = measured.excess_mse + problem.noise;
  if (problem.shift)
    measured.shifted_mse = problem.shift->ExcessError(deviation, features.widths()) + problem.noise;
  measured.test_loss = measured.test_mse / 2;

  measured.m = (deviation + features.teacher()).dot(features.teacher());
  measured.q = (deviation + features.teacher()).squaredNorm();
  measured.coefficient_bias =
      measured.m / (features.teacher().squaredNorm() + features.unlearnable());
  measured.coefficient_variance = measured.q - measured.m * measured.coefficient_bias;
}

// More samples than features. With Z the whitened inputs, P = diag(ridge / eigenvalue) and e the
// label errors, the deviation solves (Z Z' + P) d = Z e - P teacher. Whitening leaves that well
// conditioned for any spectrum. It is factored as L L' at the batch's first size; further samples
// B = L^-1 Z enter by Woodbury's identity, through I + B'B, whose leading blocks nest.
void TrainPrimal(const VectorXd& eigenvalues, const Sample& sample, bool whitened,
                 const MatrixXd& scatter, const Batch& batch, Students& students) {
  const Index first = batch.sizes.front();
  const Index further = batch.sizes.back() - first;
  const VectorXd penalty = (batch.ridge / eigenvalues.array()).min(kOverwhelmingRidge);
  MatrixXd factor = scatter;
  factor.diagonal() += penalty;
  if (!(whitened ? FactorCholesky(factor) : FactorAccurately(factor, batch.ridge, factor.norm())))
    return;

  const MatrixXd errors = LabelErrors(sample, batch);
  MatrixXd deviations = sample.inputs.leftCols(first) * errors.topRows(first);
  deviations.colwise() -= penalty.cwiseProduct(sample.teacher);
  SolveLower(factor, deviations);
  if (further > 0) {
    MatrixXd added = sample.inputs.middleCols(first, further);
    SolveLower(factor, added);
    MatrixXd capacitance = MatrixXd::Identity(further, further);
    AddInnerProducts(capacitance, added);
    if (!FactorCholesky(capacitance)) return;
    MatrixXd innovations = errors.bottomRows(further) - added.transpose() * deviations;
    SolveNested(capacitance, batch.sizes, first, innovations);
    deviations.noalias() += added * innovations;
  }
  SolveUpper(factor, deviations);

  Store(batch, deviations, errors.colwise() + sample.learnable.head(errors.rows()),
        errors - sample.inputs.leftCols(errors.rows()).transpose() * deviations, students);
}

struct DualSolution {
  MatrixXd coefficients;  // a = (X'X + ridge)^-1 y; the residuals are ridge a.
  MatrixXd weights;       // X a
  bool full_rank = true;
};

// [X; sqrt(ridge) I] = Q R has R'R = X'X + ridge, without squaring the condition number. With the
// largest features first, Householder's method keeps each row's relative accuracy.
DualSolution SolveByQr(const Eigen::Ref<const MatrixXd>& inputs, double ridge, const Batch& batch,
                       MatrixXd labels) {
  const Index size = inputs.cols();
  MatrixXd stacked = MatrixXd::Zero(inputs.rows() + (ridge > 0 ? size : 0), size);
  stacked.topRows(inputs.rows()) = inputs;
  if (ridge > 0) stacked.bottomRows(size).diagonal().setConstant(std::sqrt(ridge));
  const QrFactorisation qr(std::move(stacked));
  qr.SolveRTransposed(labels);
  KeepOwnSamples(batch.sizes, 0, labels);
  if (!labels.allFinite()) return {.full_rank = false};  // Inputs repeat exactly.
  if (ridge < 0) {  // Then R'R = X'X, and X'X + ridge = R' (I + ridge R'^-1 R^-1) R.
    MatrixXd inverse = std::sqrt(-ridge) * MatrixXd::Identity(size, size);
    qr.SolveR(inverse);
    MatrixXd middle = MatrixXd::Identity(size, size) - inverse.transpose() * inverse;
    if (!middle.allFinite() || !FactorCholesky(middle)) return {};
    SolveNested(middle, batch.sizes, 0, labels);
  }
  MatrixXd weights = qr.TimesQ(labels).topRows(inputs.rows());
  if (ridge != 0) qr.SolveR(labels);
  return {std::move(labels), std::move(weights),
          qr.pivots().minCoeff() > 1e-9 * qr.pivots().maxCoeff()};
}

DualSolution SolveDual(const Eigen::Ref<const MatrixXd>& inputs, const MatrixXd& gram, double ridge,
                       const Batch& batch, MatrixXd labels) {
  MatrixXd factor = gram.topLeftCorner(inputs.cols(), inputs.cols());
  factor.diagonal().array() += ridge;
  if (!FactorAccurately(factor, ridge, std::sqrt(2) * factor.norm())) {
    factor.resize(0, 0);
    return SolveByQr(inputs, ridge, batch, std::move(labels));
  }
  SolveNested(factor, batch.sizes, 0, labels);
  MatrixXd weights = inputs * labels;
  return {std::move(labels), std::move(weights)};
}

// Whether to reach `size` by Woodbury's identity rather than by a new factorisation, by flops.
bool WorthExtending(const Batch& batch, Index size, Index dimension) {
  const auto step = static_cast<double>(size - batch.sizes.back());
  const auto reach = static_cast<double>(size - batch.sizes.front());
  const auto d = static_cast<double>(dimension);
  return reach <= d && step * Square(d + reach) <= d * d * d / 2;
}

Index LargestSize(const std::vector<Batch>& batches) {
  Index largest = 0;
  for (const Batch& batch : batches) largest = std::max(largest, batch.sizes.back());
  return largest;
}

}  // namespace

void SolveNested(const Eigen::Ref<const MatrixXd>& factor, std::span<const Index> sizes,
                 Index first, MatrixXd& columns) {
  SolveLower(factor, columns);
  KeepOwnSamples(sizes, first, columns);
  SolveUpper(factor, columns);
}

bool RidgeTrainer::Solves(const Problem& problem) {
  return problem.IsRidgeRegression() && std::isinf(problem.time());
}

RidgeTrainer::RidgeTrainer(std::span<const Problem> problems, Index dimension)
    : dimension_(dimension), problems_(problems.begin(), problems.end()) {
  std::vector<Index> order(problems.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](Index i) { return std::tie(problems[i].ridge, problems[i].samples); });
  for (const Index i : order) {
    const auto size = static_cast<Index>(problems[i].samples);
    const bool dual = size <= dimension;
    std::vector<Batch>& batches = dual ? dual_ : primal_;
    // A negative ridge may be past the pole of one size, and not of the next.
    if (batches.empty() || batches.back().ridge != problems[i].ridge ||
        (problems[i].ridge < 0 && batches.back().sizes.back() != size) ||
        !(dual || WorthExtending(batches.back(), size, dimension))) {
      batches.push_back({.ridge = problems[i].ridge});
    }
    batches.back().problems.push_back(i);
    batches.back().sizes.push_back(size);
    batches.back().noise_deviations.push_back(std::sqrt(problems[i].noise));
  }
  std::ranges::stable_sort(primal_, {}, [](const Batch& batch) { return batch.sizes.front(); });
}

double RidgeTrainer::Bytes() const {
  const auto d = static_cast<double>(dimension_);
  const auto dual_size = static_cast<double>(LargestSize(dual_));
  const double samples = std::max(dual_size, static_cast<double>(LargestSize(primal_)));
  const double dual_work = dual_size * (d + 2 * dual_size);
  const double primal_work = primal_.empty() ? 0 : 4 * d * d;
  double columns = 0;
  for (const auto* batches : {&dual_, &primal_}) {
    for (const Batch& batch : *batches) {
      const auto rows = static_cast<double>(dimension_ + batch.sizes.back());
      columns = std::max(columns, 4 * rows * static_cast<double>(batch.sizes.size()));
    }
  }
  return sizeof(double) * ((d + 6) * samples + std::max(dual_work, primal_work) + columns +
                           d * static_cast<double>(problems_.size()));
}

Students RidgeTrainer::Train(const GaussianFeatures& features, RandomStream& random,
                             const StopPoint& stop_point) const {
  Sample sample = features.Draw(random);
  Students students = Fit(features.eigenvalues(), sample, true, stop_point);
  for (Index j = 0; j < students.deviations.cols(); ++j) {
    if (students.outcomes[j]) {
      MeasureTest(features, students.deviations.col(j), problems_[j], *students.outcomes[j]);
    } else if (problems_[j].ridge < 0) {
      students.deviations.col(j).setConstant(kNan);
    } else {
      throw std::runtime_error("a sample was singular; try another seed");
    }
  }
  return students;
}

Students RidgeTrainer::Fit(const VectorXd& eigenvalues, Sample& sample, bool whitened,
                           const StopPoint& stop_point) const {
  Students students{std::vector<Outcome>(problems_.size()), MatrixXd(dimension_, problems_.size())};
  if (!primal_.empty()) {
    MatrixXd scatter = MatrixXd::Zero(dimension_, dimension_);
    Index included = 0;
    for (const Batch& batch : primal_) {
      stop_point();
      const Index added = batch.sizes.front() - included;
      AddOuterProducts(scatter, sample.inputs.middleCols(included, added));
      included += added;
      TrainPrimal(eigenvalues, sample, whitened, scatter, batch, students);
    }
  }
  if (!dual_.empty()) {
    // In units of the largest eigenvalue, so that no scale overflows.
    const double unit = eigenvalues.maxCoeff();
    const VectorXd scales = eigenvalues.cwiseSqrt() / std::sqrt(unit);
    auto inputs = sample.inputs.leftCols(LargestSize(dual_));
    inputs.array().colwise() *= scales.array();
    MatrixXd gram = MatrixXd::Zero(inputs.cols(), inputs.cols());
    constexpr Index kRowsBetweenChecks = 2048;
    for (Index row = 0; row < dimension_; row += kRowsBetweenChecks) {
      stop_point();
      const Index rows = std::min(kRowsBetweenChecks, dimension_ - row);
      AddInnerProducts(gram, inputs.middleRows(row, rows));
    }
    for (const Batch& batch : dual_) {
      stop_point();
      const Index size = batch.sizes.back();
      const double ridge = std::min(batch.ridge / unit, kOverwhelmingRidge);
      const MatrixXd labels = LabelErrors(sample, batch).colwise() + sample.learnable.head(size);
      const auto [coefficients, weights, full_rank] =
          SolveDual(inputs.leftCols(size), gram, ridge, batch, labels);
      if (weights.size() == 0 || (!whitened && !full_rank)) continue;
      Store(batch, (scales.asDiagonal() * weights).colwise() - sample.teacher, labels,
            ridge * coefficients, students);
    }
  }

  return students;
}

}  // namespace replicurve
