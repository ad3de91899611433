#include "validation/train/perturbed_copies.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "linalg/dense.h"
#include "linalg/lapack.h"
#include "replicurve/shift.h"
#include "validation/train/ridge_trainer.h"
#include "validation/train/test_set.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Fresh noise means infinitely many copies. This many pairs for each weight leave a scatter of
// about its inverse in the student's variance.
constexpr Index kPairsPerWeight = 100;
constexpr Index kCopiesAtOnce = 512;

// The sum over the points of the mean x x' of their copies.
//
// The copies come in pairs, x + d and x - d, which removes most of the chance from the mean. A pair
// has the mean x, and the mean square x x' + d d'.
class PerturbedCopies {
 public:
  PerturbedCopies(const MatrixXd& points, const Perturbation& perturbation)
      : points_(points),
        perturbation_(perturbation),
        changes_(MatrixXd::Zero(points.rows(), points.rows())),
        clean_(changes_) {}

  // Takes in the points up to this number.
  void Extend(Index size, RandomStream& random, const StopPoint& stop_point) {
    const Index pairs = (kPairsPerWeight * points_.rows() + size - 1) / size;  // Of each point.
    for (Index first = size_ * pairs; first < size * pairs; first += kCopiesAtOnce) {
      stop_point();
      MatrixXd changes(points_.rows(), std::min(kCopiesAtOnce, size * pairs - first));
      for (Index i = 0; i < changes.cols(); ++i)
        changes.col(i) = DrawChange(points_.col((first + i) / pairs), random);
      AddOuterProducts(changes_, changes, 1 / static_cast<double>(pairs));
    }
    AddOuterProducts(clean_, points_.middleCols(size_, size - size_));
    size_ = size;
  }

  // In the lower triangle.
  [[nodiscard]] MatrixXd Scatter() const { return clean_ + changes_; }

  // What the changes add to twice the loss of these weights.
  [[nodiscard]] double AddedError(const VectorXd& weights) const {
    return weights.dot(SymmetricProduct(changes_, weights).col(0));
  }

 private:
  // A perturbed copy, less the point. Dropout scales the other features up to keep the mean.
  [[nodiscard]] VectorXd DrawChange(const Eigen::Ref<const VectorXd>& point,
                                    RandomStream& random) const {
    const auto [input_noise, dropout] = perturbation_;
    VectorXd change = VectorXd::Zero(point.size());
    if (input_noise > 0) change = std::sqrt(input_noise) * random.NormalMatrix(point.size(), 1);
    for (Index k = 0; k < point.size() && dropout > 0; ++k)
      change(k) += (random.Uniform() < dropout ? 0 : point(k) / (1 - dropout)) - point(k);
    return change;
  }

  const MatrixXd& points_;
  Perturbation perturbation_;
  MatrixXd changes_;
  MatrixXd clean_;
  Index size_ = 0;
};

// The minimum of w'(scatter + ridge)w / 2 - pull.w, or where gradient flow towards it has come.
std::optional<VectorXd> SolveNormalEquations(MatrixXd scatter, const VectorXd& pull,
                                             const Problem& problem) {
  if (std::isinf(problem.ridge)) return VectorXd::Zero(pull.size());
  scatter.diagonal().array() += problem.ridge;
  if (std::isfinite(problem.time())) {
    const auto [stiffnesses, directions] = SymmetricEigen(std::move(scatter));
    const double duration = problem.time() / problem.samples;
    const VectorXd gains = stiffnesses.unaryExpr([duration](double stiffness) {
      return stiffness > 0 ? -std::expm1(-duration * stiffness) / stiffness : 0;
    });
    return directions * gains.cwiseProduct(directions.transpose() * pull);
  }
  if (!FactorAccurately(scatter, problem.ridge, std::sqrt(2) * scatter.norm())) return {};
  MatrixXd weights = pull;
  SolveCholesky(scatter, weights);
  return weights;
}

void TrainOne(const PerturbedCopies& copies, const Eigen::Ref<const MatrixXd>& points,
              const VectorXd& labels, const Problem& problem, Index j, LinearStudents& students) {
  // An intercept centres the points and the labels.
  const VectorXd centre = (problem.intercept ? 1 / problem.samples : 0) * points.rowwise().sum();
  MatrixXd scatter = copies.Scatter();
  AddOuterProducts(scatter, centre, -problem.samples);
  const std::optional<VectorXd> weights =
      SolveNormalEquations(std::move(scatter), points * labels - centre * labels.sum(), problem);
  if (!weights) return;
  const double intercept = problem.intercept ? labels.mean() - centre.dot(*weights) : 0;
  students.weights.col(j) = *weights;
  students.intercepts(j) = intercept;
  Quantities<double>& measured = students.training[j].emplace();
  measured.intercept = intercept;
  MeasureTraining(problem, (points.transpose() * *weights).array() + intercept, {labels}, measured);
  const double penalty = std::isinf(problem.ridge) ? 0 : problem.ridge * weights->squaredNorm();
  measured.free_energy =
      measured.train_loss + (copies.AddedError(*weights) + penalty) / (2 * problem.samples);
}

// Input noise has no preferred direction, so the student stays in the span of the points.
bool StaysInSpan(const Perturbation& perturbation, double dimension, double samples) {
  return perturbation.dropout == 0 && samples < dimension;
}

}  // namespace

double CopiesBytes(const Perturbation& perturbation, double dimension, double samples) {
  const double side = StaysInSpan(perturbation, dimension, samples) ? samples : dimension;
  return sizeof(double) * (2 * dimension * samples + side * (7 * side + kCopiesAtOnce));
}

LinearStudents TrainOnCopies(const MatrixXd& features, const Sample& sample,
                             std::span<const Problem> problems, const Perturbation& perturbation,
                             RandomStream& random, const StopPoint& stop_point) {
  std::optional<QrFactorisation> span;
  MatrixXd in_span;
  if (StaysInSpan(perturbation, static_cast<double>(features.rows()),
                  static_cast<double>(features.cols())))
    in_span = span.emplace(features).r();
  const MatrixXd& points = span ? in_span : features;

  LinearStudents students(points.rows(), problems.size());
  PerturbedCopies copies(points, perturbation);
  std::set<double> sizes;
  for (const Problem& problem : problems) sizes.insert(problem.samples);
  for (const double size : sizes) {
    copies.Extend(static_cast<Index>(size), random, stop_point);
    for (Index j = 0; j < std::ssize(problems); ++j) {
      if (problems[j].samples != size) continue;
      stop_point();
      const VectorXd labels = sample.Labels(problems[j]);
      TrainOne(copies, points.leftCols(labels.size()), labels, problems[j], j, students);
    }
  }
  if (span) students.weights = span->TimesQ(students.weights);
  return students;
}

PerturbedTrainer::PerturbedTrainer(std::vector<Problem> problems, const Perturbation& perturbation,
                                   Index dimension)
    : problems_(std::move(problems)), perturbation_(perturbation), dimension_(dimension) {}

double PerturbedTrainer::Bytes() const {
  const auto d = static_cast<double>(dimension_);
  const double n = std::ranges::max(problems_, {}, &Problem::samples).samples;
  return CopiesBytes(perturbation_, d, n) +
         sizeof(double) * d * (2 * n + 3 * static_cast<double>(problems_.size()));
}

Students PerturbedTrainer::Train(const GaussianFeatures& features, RandomStream& random,
                                 const StopPoint& stop_point) const {
  const Sample sample = features.Draw(random);
  const TestSet test_set(features, sample, problems_.front().teacher.balance, random);
  const VectorXd scales = features.eigenvalues().cwiseSqrt();
  const std::vector<Problem> problems = WithLossesOnMargins(problems_);
  const LinearStudents trained = TrainOnCopies(scales.asDiagonal() * sample.inputs, sample,
                                               problems, perturbation_, random, stop_point);
  const MatrixXd whitened = scales.asDiagonal() * trained.weights;
  const MatrixXd deviations = whitened.colwise() - sample.teacher;
  Students students{trained.training};
  for (Index j = 0; j < whitened.cols(); ++j) {
    if (!trained.training[j]) continue;
    const Problem& problem = problems[j];
    Quantities<double>& measured = *students.outcomes[j];
    measured =
        test_set.Measure(problem, test_set.Summarise(whitened.col(j), trained.intercepts(j)));
    for (const auto field : {&Quantities<double>::train_error_rate, &Quantities<double>::train_mse,
                             &Quantities<double>::train_loss, &Quantities<double>::free_energy})
      measured.*field = *trained.training[j].*field;
    if (problem.shift) {
      measured.shifted_mse =
          problem.shift->ExcessError(deviations.col(j), features.widths()) + problem.noise;
    }
  }
  const auto converged = [](const Outcome& outcome) { return outcome.has_value(); };
  if (std::ranges::all_of(problems, RidgeTrainer::Solves) &&
      std::ranges::all_of(students.outcomes, converged))
    students.deviations = deviations;
  return students;
}

}  // namespace replicurve
