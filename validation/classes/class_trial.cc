#include "validation/classes/class_trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/memory.h"
#include "base/numbers.h"
#include "linalg/lapack.h"
#include "model/labels/many_classes.h"
#include "validation/classes/class_student.h"
#include "validation/real_data/softmax.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr Index kClassTestPoints = 8192;

// The chance in some points' classes, so that any problem can label the same points.
struct ClassDraws {
  ClassDraws(Index count, Index classes, RandomStream& random)
      : chance(VectorXd::NullaryExpr(count, [&] { return random.Uniform(); })),
        noise(random.NormalMatrix(count, classes)) {}

  VectorXd chance;  // Uniform, for a mixture.
  MatrixXd noise;   // Standard normal, for each field of a teacher.
};

MatrixXd DrawMixtureLabels(const ManyClasses& classes, const VectorXd& chance) {
  MatrixXd one_hot = MatrixXd::Zero(chance.size(), classes.count);
  for (Index i = 0; i < chance.size(); ++i) {
    int label = 0;
    for (double below = classes.share(0); label + 1 < classes.count && below <= chance(i);)
      below += classes.share(++label);
    one_hot(i, label) = 1;
  }
  return one_hot;
}

// Here and below, a matrix over the points has a row for each.
MatrixXd LargestOf(const MatrixXd& fields) {
  MatrixXd one_hot = MatrixXd::Zero(fields.rows(), fields.cols());
  for (Index i = 0; i < fields.rows(); ++i) {
    Index label = 0;
    fields.row(i).maxCoeff(&label);
    one_hot(i, label) = 1;
  }
  return one_hot;
}

MatrixXd TeacherLabels(const MatrixXd& fields, double noise, const ClassDraws& draws) {
  return LargestOf(fields +
                   std::sqrt(noise) * draws.noise.topLeftCorner(fields.rows(), fields.cols()));
}

struct ClassScores {
  double error_rate;
  double loss;
};

// `outputs` are those of the student's direction, without its intercept.
ClassScores ScoreOutputs(const Problem& problem, const ClassStudent& student,
                         const MatrixXd& outputs, const MatrixXd& one_hot) {
  const MatrixXd right = LargestOf(outputs.rowwise() + student.intercepts).cwiseProduct(one_hot);
  ClassScores scores{1 - right.rowwise().sum().mean(), kInfinity};
  if (std::isinf(student.scale)) return scores;
  const MatrixXd scaled = (student.scale * outputs).rowwise() + student.intercepts;
  scores.loss = problem.loss.is_square() ? (scaled - one_hot).rowwise().squaredNorm().mean() / 2
                                         : SoftmaxOf(scaled, one_hot).losses.mean();
  return scores;
}

// A new point matters only through its parts along the K students and the K teachers. A mixture's
// classes are tested equally often, however rare.
Quantities<double> TestOnNewPoints(const Problem& problem, const ClassStudent& student,
                                   const MatrixXd& directions, double hidden,
                                   const MatrixXd& normals, const ClassDraws& draws) {
  const ManyClasses& classes = *problem.teacher.law.many_classes();
  const Index count = classes.count;
  MatrixXd both = MatrixXd::Zero(std::max(directions.rows(), 2 * count), 2 * count);
  both.topRows(directions.rows()) << student.weights, directions;
  const MatrixXd factor = QrFactorisation(std::move(both)).r();
  const MatrixXd overlaps = student.weights.transpose() * directions;
  const MatrixXd basis = HelmertBasis(count);
  const auto scaled = [&](double value, double factor_of_scale) {
    return value == 0 ? 0 : value * factor_of_scale / static_cast<double>(count - 1);
  };
  Quantities<double> measured{
      .test_error_rate = 0,
      .test_loss = 0,
      .m = scaled((basis.transpose() * overlaps * basis).trace(), student.scale),
      .q = scaled((student.weights * basis).squaredNorm(), Square(student.scale))};
  if (!classes.is_mixture()) {
    const MatrixXd fields = normals.leftCols(2 * count) * factor;
    const auto [error_rate, loss] =
        ScoreOutputs(problem, student, fields.leftCols(count),
                     TeacherLabels(fields.rightCols(count), hidden, draws));
    measured.test_error_rate = error_rate;
    measured.test_loss = loss;
    return measured;
  }
  const Index each = normals.rows() / count;
  for (Index k = 0; k < count; ++k) {
    const MatrixXd outputs =
        normals.block(k * each, 0, each, count) * factor.topLeftCorner(count, count);
    const auto [error_rate, loss] =
        ScoreOutputs(problem, student, outputs.rowwise() + overlaps.col(k).transpose(),
                     Eigen::RowVectorXd::Unit(count, k).replicate(each, 1));
    measured.test_error_rate += classes.share(k) * error_rate;
    measured.test_loss += classes.share(k) * loss;
    if (!classes.shares.empty()) measured.class_recall.push_back(1 - error_rate);
  }
  return measured;
}

}  // namespace

ClassTrial::ClassTrial(const Experiment& experiment)
    : problems_(experiment.problems),
      levels_(experiment.spectrum.Levels(std::numeric_limits<std::size_t>::max())),
      unlearnable_(experiment.spectrum.unlearnable()) {
  const auto scale = static_cast<double>(experiment.scale);
  std::erase_if(levels_, [](const Level& level) { return level.eigenvalue == 0; });
  for (Level& level : levels_) {
    level.eigenvalue /= scale;
    dimension_ += level.multiplicity *= scale;
  }
  for (Problem& problem : problems_) {
    samples_ = std::max(samples_, problem.samples *= scale);
    classes_ = std::max(classes_, problem.teacher.law.many_classes()->count);
  }
  RequireMemory(Bytes(), fmt::format("a student of {} classes on {} points in {} dimensions",
                                     classes_, samples_, dimension_));
}

double ClassTrial::Bytes() const {
  double training = 0;
  for (const Problem& problem : problems_)
    training = std::max(training, ClassTrainingBytes(problem, dimension_));
  return training + sizeof(double) * (3 * (dimension_ + classes_) * (samples_ + 2 * classes_) +
                                      12.0 * kClassTestPoints * classes_);
}

// They take the first few modes of each level.
MatrixXd ClassTrial::Directions(const ManyClasses& classes) const {
  const double count = classes.count;
  const MatrixXd unit =
      classes.is_mixture()
          ? MatrixXd(std::sqrt(count / (count - 1)) * HelmertBasis(classes.count).transpose())
          : MatrixXd::Identity(classes.count, classes.count);
  MatrixXd directions = MatrixXd::Zero(static_cast<Index>(dimension_), classes.count);
  Index first = 0;
  for (const Level& level : levels_) {
    if (level.power > 0) directions.middleRows(first, unit.rows()) = std::sqrt(level.power) * unit;
    first += static_cast<Index>(level.multiplicity);
  }
  return directions;
}

Students ClassTrial::Run(RandomStream& random, const StopPoint& stop_point) const {
  const auto dimension = static_cast<Index>(dimension_);
  const MatrixXd normals = random.NormalMatrix(dimension, static_cast<Index>(samples_));
  const ClassDraws draws(normals.cols(), classes_, random);
  const MatrixXd test_normals = random.NormalMatrix(kClassTestPoints, 2 * Index{classes_});
  const ClassDraws test_draws(kClassTestPoints, classes_, random);
  VectorXd deviations(dimension);
  Index first = 0;
  for (const Level& level : levels_) {
    const auto modes = static_cast<Index>(level.multiplicity);
    deviations.segment(std::exchange(first, first + modes), modes)
        .setConstant(std::sqrt(level.eigenvalue));
  }

  Students students;
  for (const Problem& problem : problems_) {
    const ManyClasses& classes = *problem.teacher.law.many_classes();
    const auto size = static_cast<Index>(problem.samples);
    const double hidden = problem.noise + unlearnable_;
    const MatrixXd directions = Directions(classes);
    MatrixXd whitened = normals.leftCols(size);
    const MatrixXd one_hot = classes.is_mixture()
                                 ? DrawMixtureLabels(classes, draws.chance.head(size))
                                 : TeacherLabels(whitened.transpose() * directions, hidden, draws);
    if (classes.is_mixture()) whitened.noalias() += directions * one_hot.transpose();

    std::optional<ClassStudent> student =
        TrainOnClasses(problem, deviations.asDiagonal() * whitened, one_hot, stop_point);
    Outcome& outcome = students.outcomes.emplace_back();
    if (!student) continue;
    student->weights = deviations.asDiagonal() * student->weights;
    outcome = TestOnNewPoints(problem, *student, directions, hidden, test_normals, test_draws);
    const auto [error_rate, loss] =
        ScoreOutputs(problem, *student, whitened.transpose() * student->weights, one_hot);
    outcome->train_error_rate = error_rate;
    outcome->train_loss = std::isinf(student->scale) ? 0 : loss;
  }
  return students;
}

}  // namespace replicurve
