#include "validation/train/coordinates.h"

#include <algorithm>
#include <cmath>

#include "validation/train/trainer.h"

namespace replicurve {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

Index SpannedSize(std::span<const Problem> problems, Index dimension) {
  Index spanned = 0;
  for (const Problem& problem : problems) {
    const auto size = static_cast<Index>(problem.samples);
    const bool minimises =
        !problem.bayes() && problem.temperature() == 0 && std::isinf(problem.time());
    if (minimises && problem.penalty.none() && size <= dimension) spanned = std::max(spanned, size);
  }
  return spanned;
}

Coordinates::Coordinates(const VectorXd& eigenvalues, const Sample& sample, Index spanned,
                         bool intercept)
    : eigenvalues_(eigenvalues),
      sample_(sample),
      constants_(intercept ? 1 : 0),
      unit_(eigenvalues.maxCoeff()) {
  if (intercept) {
    with_constant_ = MatrixXd::Ones(1 + eigenvalues.size(), sample.inputs.cols());
    with_constant_.bottomRows(eigenvalues.size()) = sample.inputs;
  }
  if (spanned > 0) {
    qr_.emplace((eigenvalues / unit_).cwiseSqrt().asDiagonal() * sample.inputs.leftCols(spanned));
    in_span_ = MatrixXd::Ones(constants_ + spanned, spanned);
    in_span_.bottomRows(spanned) = qr_->r();
  }
}

bool Coordinates::InSpan(const Problem& problem) const {
  return problem.penalty.none() && problem.temperature() == 0 &&
         problem.samples <= static_cast<double>(in_span_.cols());
}

Objective Coordinates::ObjectiveOf(const Problem& problem, const Targets& targets) const {
  const VectorXd& labels = targets.labels;
  const Index size = labels.size();
  const bool in_span = InSpan(problem);
  const Index dimension = in_span ? size : eigenvalues_.size();
  const MatrixXd& inputs = in_span ? in_span_ : constants_ > 0 ? with_constant_ : sample_.inputs;
  const bool classes = problem.teacher.classifies();
  const bool residuals = !classes && problem.loss.argument() == Loss::Argument::kResidual;
  Objective objective{.inputs = inputs.topLeftCorner(constants_ + dimension, size),
                      .signs = classes ? labels : VectorXd::Ones(size),
                      .offsets = residuals ? labels : VectorXd::Zero(size),
                      .loss = problem.loss,
                      .ridge = VectorXd::Zero(constants_ + dimension),
                      .point_weights = targets.weights};
  for (Index i = 0; i < size && problem.loss.by_label(); ++i)
    objective.own_losses.push_back(problem.loss.AtLabel(labels(i)));
  const double ridge = std::min(problem.ridge / unit_, kOverwhelmingRidge);
  if (in_span) {
    objective.ridge.tail(dimension).setConstant(ridge);
  } else {
    objective.ridge.tail(dimension) = (ridge * (unit_ / eigenvalues_.array())).min(1e250);
  }
  if (!problem.penalty.none()) {
    objective.l1 = problem.penalty.l1;
    objective.shape = problem.penalty.shape ? *problem.penalty.shape : Loss::Absolute();
    objective.units = VectorXd::Zero(constants_ + dimension);
    objective.units.tail(dimension) = eigenvalues_.cwiseSqrt().cwiseInverse();
  }
  return objective;
}

VectorXd Coordinates::Whitened(const Problem& problem, const VectorXd& weights) const {
  const VectorXd own = weights.tail(weights.size() - constants_);
  return InSpan(problem) ? (eigenvalues_ / unit_).cwiseSqrt().cwiseProduct(qr_->TimesQ(own)) : own;
}

}  // namespace replicurve
