// Logistic regression on K classes: with F = W' X + b and P its softmax, a column a point,
//
//   minimise  sum_i -ln P(y_i, i) + (ridge / 2) |W|^2.
//
// Newton's method solves for each step by conjugate gradients. Their preconditioner gives every
// point and class the mean curvature, and so removes the correlations of the features.

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "linalg/dense.h"
#include "linalg/lapack.h"
#include "model/data/gram.h"
#include "validation/real_data/fitter.h"
#include "validation/real_data/softmax.h"

namespace replicurve {
namespace {

using Eigen::ArrayXXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

double InnerProduct(const MatrixXd& a, const MatrixXd& b) { return a.cwiseProduct(b).sum(); }

// Matrices over the points have a row for each. The intercept is a feature without a ridge.
class SoftmaxRegression {
 public:
  SoftmaxRegression(MatrixXd inputs, MatrixXd one_hot, VectorXd ridges)
      : inputs_(std::move(inputs)),
        one_hot_(std::move(one_hot)),
        ridges_(std::move(ridges)),
        second_moments_(MatrixXd::Zero(inputs_.rows(), inputs_.rows())) {
    AddOuterProducts(second_moments_, inputs_);
  }

  // It has converged once a full step would gain less than this share of the objective.
  [[nodiscard]] std::optional<MatrixXd> Train(SoftmaxGoal goal, const StopPoint& stop_point) {
    constexpr double kGain = 1e-6;
    constexpr int kMostSoftmaxSteps = 200;
    MatrixXd weights = MatrixXd::Zero(inputs_.rows(), one_hot_.cols());
    MatrixXd outputs = MatrixXd::Zero(one_hot_.rows(), one_hot_.cols());
    double objective = Evaluate(weights, outputs);
    for (int i = 0; i < kMostSoftmaxSteps; ++i) {
      stop_point();
      const MatrixXd gradient =
          inputs_ * (probabilities_.matrix() - one_hot_) + ridges_.asDiagonal() * weights;
      MatrixXd change;
      const MatrixXd step = NewtonStep(gradient, change);
      const double gain = -InnerProduct(gradient, step);
      if (!std::isfinite(gain) || gain < 0) return {};
      if (gain <= kGain * objective) return weights + step;
      double length = 1;
      double next = Evaluate(weights + step, outputs + change);
      while (!(next <= objective - 0.01 * length * gain)) {
        length /= 2;
        if (length < 1e-12) return {};
        next = Evaluate(weights + length * step, outputs + length * change);
      }
      weights += length * step;
      outputs += length * change;
      objective = next;
      if (goal == SoftmaxGoal::kSeparation &&
          ((probabilities_ * one_hot_.array()).rowwise().sum() > 0.5).all())
        return weights;
    }
    return {};
  }

 private:
  // Also sets the probabilities.
  double Evaluate(const MatrixXd& weights, const MatrixXd& outputs) {
    SoftmaxOf softmax(outputs, one_hot_);
    probabilities_ = std::move(softmax.probabilities);
    return softmax.losses.sum() + ridges_.dot(weights.rowwise().squaredNorm()) / 2;
  }

  // `change` becomes that of the outputs.
  [[nodiscard]] MatrixXd NewtonStep(const MatrixXd& gradient, MatrixXd& change) const {
    constexpr double kResidual = 0.15;
    constexpr int kMostIterations = 300;
    const double curvature = std::max((probabilities_ * (1 - probabilities_)).mean(), 1e-300);
    MatrixXd factor = curvature * second_moments_;
    factor.diagonal() = factor.diagonal() * (1 + 1e-10) + ridges_;
    if (!FactorCholesky(factor)) return MatrixXd::Constant(gradient.rows(), gradient.cols(), kNan);
    const auto preconditioned = [&](MatrixXd residual) {
      SolveCholesky(factor, residual);
      return residual;
    };
    MatrixXd step = MatrixXd::Zero(gradient.rows(), gradient.cols());
    change = MatrixXd::Zero(one_hot_.rows(), one_hot_.cols());
    MatrixXd residual = -gradient;
    MatrixXd direction = preconditioned(residual);
    MatrixXd moved(change.rows(), change.cols());
    // Adding one vector to every class's weights changes no probability. The gradient has no such
    // part, so a curvature there leaves the step alone, and keeps rounding from growing.
    const VectorXd flat = second_moments_.diagonal() * curvature;
    double size = InnerProduct(residual, direction);
    const double goal = Square(kResidual) * size;
    for (int i = 0; i < kMostIterations && size > goal; ++i) {
      SetInnerProducts(moved, inputs_, direction);
      const Eigen::ArrayXd means = (probabilities_ * moved.array()).rowwise().sum();
      const MatrixXd bent = probabilities_ * (moved.array().colwise() - means);
      MatrixXd image = inputs_ * bent + ridges_.asDiagonal() * direction;
      image.colwise() += flat.cwiseProduct(direction.rowwise().mean());
      const double length = size / InnerProduct(direction, image);
      step += length * direction;
      change += length * moved;
      residual -= length * image;
      const MatrixXd next = preconditioned(residual);
      const double last_size = std::exchange(size, InnerProduct(residual, next));
      direction = next + size / last_size * direction;
    }
    return step;
  }

  MatrixXd inputs_;  // A column a point.
  MatrixXd one_hot_;
  VectorXd ridges_;
  MatrixXd second_moments_;
  ArrayXXd probabilities_;
};

class Softmax final : public Fitter {
 public:
  // With more features than points, the Gram matrix is the smaller description.
  Softmax(const DataSet& data, const Learner& learner, int threads)
      : Fitter(data, learner),
        intercepts_(learner.intercept ? 1 : 0),
        by_gram_(data.is_gram || learner.kernel || data.inputs.rows() > data.size()),
        pool_(by_gram_ ? PoolGram(data, learner, threads) : CentredFeatures(data, learner)),
        trace_(by_gram_ ? pool_.trace() : pool_.squaredNorm()) {}

  [[nodiscard]] double Cost(double size) const override {
    constexpr double kProducts = 50;  // With the Hessian.
    const double features = by_gram_ ? size : static_cast<double>(pool_.rows());
    const auto classes = static_cast<double>(data().labels.cols());
    return kProducts * classes * (size + features) * (4 * features + 300) +
           features * features *
               (size + 3 * features + (by_gram_ ? static_cast<double>(data().size()) : 0));
  }

  [[nodiscard]] double WorkBytes(double size) const override {
    const double features = by_gram_ ? size : static_cast<double>(pool_.rows());
    return sizeof(double) * (features + 10 * static_cast<double>(data().labels.cols())) *
           (3 * features + 2 * static_cast<double>(data().size()));
  }

  [[nodiscard]] double KernelScale() const override {
    return trace_ / static_cast<double>(data().size());
  }

 private:
  [[nodiscard]] std::optional<FittedOutputs> Minimise(const Rows& training, double ridge,
                                                      const StopPoint& stop_point) const override {
    const MatrixXd spanned = by_gram_ ? SpanFeatures(pool_, training, stop_point) : MatrixXd();
    const MatrixXd& features = by_gram_ ? spanned : pool_;
    const MatrixXd labels = data().labels(training, Eigen::indexing::all);
    Rows seen;
    for (Index k = 0; k < labels.cols(); ++k) {
      if (intercepts_ == 0 || labels.col(k).any()) seen.push_back(k);
    }
    MatrixXd inputs = MatrixXd::Ones(features.rows() + intercepts_, labels.rows());
    inputs.topRows(features.rows()) = features(Eigen::indexing::all, training);
    VectorXd ridges = VectorXd::Zero(inputs.rows());
    ridges.head(features.rows()).setConstant(ridge);
    const std::optional<MatrixXd> weights =
        FitSoftmax(std::move(inputs), labels(Eigen::indexing::all, seen), ridges,
                   SoftmaxGoal::kMinimum, stop_point);
    if (!weights) return {};
    MatrixXd found = features.transpose() * weights->topRows(features.rows());
    if (intercepts_ > 0) found.rowwise() += weights->row(features.rows());
    FittedOutputs outputs(MatrixXd::Zero(data().size(), labels.cols()));
    outputs.direction(Eigen::indexing::all, seen) = found;
    outputs.scales.setConstant(kInfinity);
    for (const Index k : seen) outputs.scales(k) = 1;
    return outputs;
  }

  Index intercepts_;
  bool by_gram_;
  MatrixXd pool_;  // The Gram matrix or the features.
  double trace_;
};

}  // namespace

std::optional<MatrixXd> FitSoftmax(MatrixXd inputs, MatrixXd one_hot, VectorXd ridges,
                                   SoftmaxGoal goal, const StopPoint& stop_point) {
  return SoftmaxRegression(std::move(inputs), std::move(one_hot), std::move(ridges))
      .Train(goal, stop_point);
}

std::unique_ptr<Fitter> SoftmaxFitter(const DataSet& data, const Learner& learner, int threads) {
  return std::make_unique<Softmax>(data, learner, threads);
}

}  // namespace replicurve
