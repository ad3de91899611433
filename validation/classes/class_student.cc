#include "validation/classes/class_student.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "base/numbers.h"
#include "linalg/lapack.h"
#include "model/labels/many_classes.h"
#include "validation/optimise/minimise.h"
#include "validation/real_data/ridge_trainer.h"
#include "validation/real_data/softmax.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// The trainer reports outputs on a pool. Those at the origin and at each unit vector are the
// intercepts and the weights.
ClassStudent LeastSquaresStudent(const MatrixXd& inputs, const MatrixXd& one_hot, double ridge,
                                 bool intercept) {
  const Index size = inputs.cols();
  const Index dimension = inputs.rows();
  DataSet pool{.inputs = MatrixXd(dimension, size + 1 + dimension),
               .labels = MatrixXd::Zero(size + 1 + dimension, one_hot.cols())};
  pool.inputs << inputs, VectorXd::Zero(dimension), MatrixXd::Identity(dimension, dimension);
  pool.labels.topRows(size) = one_hot;
  std::vector<Index> order(size);
  std::iota(order.begin(), order.end(), 0);
  ClassStudent student;
  PoolRidgeTrainer(pool, {.intercept = intercept}, 1)
      .Train(order, {&size, 1}, ridge, [&](std::size_t /*size_index*/, const MatrixXd& outputs) {
        student.intercepts = outputs.row(size);
        student.weights = outputs.bottomRows(dimension).rowwise() - student.intercepts;
      });
  return student;
}

// Each point's lead over each rival is one linear constraint on all the weights together.
std::optional<MatrixXd> WidestMargin(const MatrixXd& inputs, const MatrixXd& one_hot,
                                     const VectorXd& penalised, const StopPoint& stop_point) {
  const Index rivals = one_hot.cols() - 1;
  const MatrixXd basis = HelmertBasis(one_hot.cols());
  MatrixXd constraints(inputs.rows() * rivals, inputs.cols() * rivals);
  for (Index i = 0; i < inputs.cols(); ++i) {
    Index label = 0;
    one_hot.row(i).maxCoeff(&label);
    const MatrixXd leads = LeadsOf(label, one_hot.cols()) * basis;
    for (Index a = 0; a < rivals; ++a)
      constraints.col(i * rivals + a).reshaped(inputs.rows(), rivals).noalias() =
          inputs.col(i).lazyProduct(leads.row(a));
  }
  const Objective objective{.inputs = constraints,
                            .signs = VectorXd::Ones(constraints.cols()),
                            .offsets = VectorXd::Zero(constraints.cols()),
                            .loss = Loss::Hinge().AsConstraint(),
                            .ridge = penalised.replicate(rivals, 1)};
  Fit fit{.weights = VectorXd::Zero(constraints.rows()),
          .slopes = VectorXd::Zero(constraints.cols())};
  if (!Minimise(objective, fit, stop_point)) return {};
  return MatrixXd(fit.weights.reshaped(inputs.rows(), rivals)) * basis.transpose();
}

// Without a ridge, a trace of one finds out whether the classes are separable.
std::optional<ClassStudent> SoftmaxStudent(const MatrixXd& features, const MatrixXd& one_hot,
                                           double ridge, bool intercept,
                                           const StopPoint& stop_point) {
  constexpr double kTraceOfRidge = 1e-10;
  const Index dimension = features.rows();
  if (intercept && (one_hot.colwise().minCoeff().array() > 0).any())  // One class needs no weights.
    return ClassStudent{MatrixXd::Zero(dimension, one_hot.cols()), one_hot.row(0), kInfinity};
  MatrixXd inputs = MatrixXd::Ones(dimension + (intercept ? 1 : 0), features.cols());
  inputs.topRows(dimension) = features;
  VectorXd penalised = VectorXd::Zero(inputs.rows());
  penalised.head(dimension).setOnes();
  std::optional<MatrixXd> weights =
      FitSoftmax(inputs, one_hot, (ridge > 0 ? ridge : kTraceOfRidge) * penalised,
                 ridge > 0 ? SoftmaxGoal::kMinimum : SoftmaxGoal::kSeparation, stop_point);
  const bool separable =
      ridge == 0 && weights &&
      SoftmaxOf(inputs.transpose() * *weights, one_hot).losses.maxCoeff() < std::log(2);
  if (separable) weights = WidestMargin(inputs, one_hot, penalised, stop_point);
  if (!weights) return {};
  ClassStudent student{weights->topRows(dimension), Eigen::RowVectorXd::Zero(one_hot.cols()),
                       separable ? kInfinity : 1};
  if (intercept) student.intercepts = weights->row(dimension);
  return student;
}

}  // namespace

std::optional<ClassStudent> TrainOnClasses(const Problem& problem, MatrixXd inputs,
                                           const MatrixXd& one_hot, const StopPoint& stop_point) {
  // Under a ridge so many times the size, the weights only shrink as 1 / ridge.
  constexpr double kOutweighs = 1e5;
  const double unit = inputs.stableNorm() / std::sqrt(problem.samples);
  inputs /= unit;
  const double asked = RidgeOnEachOutput(problem) / Square(unit);
  const double ridge = std::min(asked, kOutweighs * problem.samples);

  // The weights stay in the span of the points.
  std::optional<QrFactorisation> span;
  if (inputs.rows() > inputs.cols()) inputs = span.emplace(std::move(inputs)).r();

  std::optional<ClassStudent> student =
      problem.loss.is_square()
          ? LeastSquaresStudent(inputs, one_hot, ridge, problem.intercept)
          : SoftmaxStudent(inputs, one_hot, ridge, problem.intercept, stop_point);
  if (!student) return {};
  if (span) student->weights = span->TimesQ(student->weights);
  student->weights /= unit;
  if (ridge < asked && std::isfinite(student->scale)) student->scale = ridge / asked;
  return student;
}

double ClassTrainingBytes(const Problem& problem, double dimension) {
  const double classes = problem.teacher.law.many_classes()->count;
  const double features = std::min(dimension, problem.samples) + 1;
  const double copies = problem.ridge == 0 && !problem.loss.is_square() ? Square(classes - 1) : 1;
  return sizeof(double) * (problem.samples + features) * (5 * copies * features + 10 * classes);
}

}  // namespace replicurve
