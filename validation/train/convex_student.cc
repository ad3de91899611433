#include "validation/train/convex_student.h"

#include <cmath>

#include "base/numbers.h"
#include "validation/optimise/minimise.h"

namespace replicurve {
namespace {

using Eigen::VectorXd;

void Resize(VectorXd& values, Eigen::Index size) {
  values.conservativeResizeLike(VectorXd::Zero(size));
}

}  // namespace

void GrowWithoutBound(Quantities<double>& measured) {
  for (double* grows : {&measured.m, &measured.q, &measured.intercept, &measured.test_loss}) {
    if (*grows != 0) *grows = std::isnan(*grows) ? kInfinity : *grows * kInfinity;
  }
  measured.train_loss = measured.free_energy = 0;
  measured.calibration = measured.test_error_rate;
}

bool ConvexStudent::Optimise(const Objective& objective, Fit& fit) const {
  const auto attempt = [&] {
    Resize(fit.weights, objective.inputs.rows());
    Resize(fit.slopes, objective.inputs.cols());
    Resize(fit.l1_slopes, objective.l1.size());
    const bool by_coordinates = objective.l1.size() > 0 && !objective.loss.kinked();
    return (by_coordinates && DescendCoordinates(objective, fit, stop_point_)) ||
           Minimise(objective, fit, stop_point_);
  };
  const bool warm = fit.weights.size() > 0;
  if (attempt()) return true;
  fit = {};
  if (warm && attempt()) return true;
  fit = {.stiff = true};
  if (!objective.loss.pieces().empty() && !objective.loss.kinked() && attempt()) return true;
  fit = {};
  return false;
}

bool ConvexStudent::CanFit(const Problem& problem, const VectorXd& labels) {
  if (labels.size() <= coordinates_.eigenvalues().size() + (problem.intercept ? 1 : 0)) return true;
  if (std::isfinite(problem.loss.minimisers().high)) return false;
  // The squared hinge with a trace of a ridge has a minimum, which separates if anything does.
  Problem test = problem;
  test.loss = Loss::SquaredHinge();
  Objective objective = coordinates_.ObjectiveOf(test, labels);
  for (const double ridge : {1.0, 1e-2, 1e-4, 1e-6, 1e-9}) {
    objective.ridge.setConstant(ridge * objective.inputs.col(0).squaredNorm() /
                                static_cast<double>(objective.inputs.rows()));
    if (Optimise(objective, separator_) && objective.Arguments(separator_.weights).minCoeff() > 0)
      return true;
  }
  return false;
}

Outcome ConvexStudent::Train(const Problem& problem, const VectorXd& labels,
                             const Measurer& measure) {
  if (problem.intercept && std::isinf(problem.loss.minimisers().low) &&
      labels.minCoeff() == labels.maxCoeff()) {
    // With one class only, the intercept alone lowers the loss for ever.
    Quantities<double> measured =
        measure(VectorXd::Zero(coordinates_.eigenvalues().size()), labels(0));
    measured.train_error_rate = 0;
    GrowWithoutBound(measured);
    return measured;
  }
  // On data that can be fitted, a vanishing ridge picks the shortest fit.
  const bool constrained = problem.ridge == 0 && problem.penalty.none() && CanFit(problem, labels);
  Problem trained = problem;
  if (constrained) {
    trained.loss = problem.loss.AsConstraint();
    trained.ridge = coordinates_.eigenvalues().maxCoeff();
  }
  const bool in_span = coordinates_.InSpan(problem);
  if (in_span != in_span_ || constrained != constrained_ || problem.ridge != ridge_) fit_ = {};
  std::tie(in_span_, constrained_, ridge_) = std::tuple(in_span, constrained, problem.ridge);
  const Objective objective = coordinates_.ObjectiveOf(trained, labels);
  if (!Optimise(objective, fit_)) return {};

  const VectorXd weights = coordinates_.Whitened(problem, fit_.weights);
  Quantities<double> measured = measure(weights, coordinates_.Intercept(fit_.weights));
  MeasureTraining(problem, objective.inputs.transpose() * fit_.weights, labels, measured);
  measured.free_energy =
      measured.train_loss + (constrained ? 0 : objective.Penalty(fit_.weights) / problem.samples);
  measured.posterior_mean_error_rate = measured.test_error_rate;
  measured.posterior_mean_mse = measured.test_mse;
  measured.nonzero_fraction =
      !problem.penalty.none() ? (weights.array() != 0).cast<double>().mean() : 1;
  VectorXd slopes = fit_.slopes;
  if (!objective.loss.kinked()) {
    slopes = objective.Arguments(fit_.weights).unaryExpr([&](double u) {
      return objective.loss(u).slope;
    });
  }
  measured.support_fraction = (slopes.array() != 0).cast<double>().mean();
  if (constrained && std::isinf(problem.loss.minimisers().low)) GrowWithoutBound(measured);
  return measured;
}

}  // namespace replicurve
