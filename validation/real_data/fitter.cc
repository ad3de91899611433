// The limits of a classifier, which are the same for every way to train it.

#include "validation/real_data/fitter.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

// With an intercept, a loss that falls for ever takes the output of such a class to -inf.
Rows RuledOutClasses(const DataSet& data, const Rows& training, const FittedOutputs& fitted) {
  Rows classes;
  const Index outputs = data.labels.cols();
  for (Index k = 0; k < outputs; ++k) {
    if (std::isfinite(fitted.scales(k))) continue;
    const Eigen::ArrayXd labels = data.labels(training, k);
    if (outputs == 1 && (labels > 0).all()) classes.push_back(0);
    if ((labels <= 0).all()) classes.push_back(outputs == 1 ? 1 : k);
  }
  return classes;
}

// Among many classes, an unbounded output beats every bounded one, or loses to it. That of a class
// which is ruled out loses to all.
void OrderUnbounded(FittedOutputs& fitted) {
  MatrixXd& direction = fitted.direction;
  if (direction.cols() == 1 || fitted.scales.isFinite().all()) return;
  const double reach = direction.cwiseAbs().maxCoeff() + 1;
  for (Index k = 0; k < direction.cols(); ++k) {
    if (std::isinf(fitted.scales(k))) direction.col(k) += reach * direction.col(k).cwiseSign();
  }
  direction(Eigen::indexing::all, fitted.ruled_out).setConstant(-2 * reach);
}

}  // namespace

FittedOutputs::FittedOutputs(MatrixXd outputs)
    : direction(std::move(outputs)),
      centres(Eigen::ArrayXd::Zero(direction.cols())),
      scales(Eigen::ArrayXd::Ones(direction.cols())) {}

MatrixXd FittedOutputs::At(std::span<const Index> points) const {
  MatrixXd outputs = direction(points, Eigen::indexing::all);
  for (Index k = 0; k < outputs.cols(); ++k) {
    if (scales(k) == 1) continue;
    const Eigen::ArrayXd offsets = outputs.col(k).array() - centres(k);
    outputs.col(k) = centres(k) + (offsets == 0).select(0, scales(k) * offsets);
  }
  return outputs;
}

// Under a ridge that outweighs the loss of all the samples, a classifier's weights only shrink as
// 1 / ridge, and soon rounding would hide their ranking. So the scale takes over from there.
std::optional<FittedOutputs> Fitter::Fit(const Rows& training, double ridge,
                                         const StopPoint& stop_point) const {
  if (!data_.classifies()) return Minimise(training, ridge, stop_point);
  constexpr double kOutweighs = 1e4;
  const Targets targets = TargetsOf(data_, problem_, training, 0);
  double mass = 0;
  for (Index i = 0; i < targets.size(); ++i) mass += targets.weight(i);
  const double trained_ridge = std::min(ridge, kOutweighs * mass * KernelScale());
  std::optional<FittedOutputs> fitted = Minimise(training, trained_ridge, stop_point);
  if (!fitted) return {};
  for (Index k = 0; trained_ridge < ridge && k < fitted->scales.size(); ++k) {
    if (std::isinf(fitted->scales(k))) continue;
    fitted->scales(k) = trained_ridge / ridge;
    for (Index i = 0; problem_.intercept && i < targets.size(); ++i)
      fitted->centres(k) += targets.weight(i) * fitted->direction(training[i], k) / mass;
  }
  if (problem_.intercept) fitted->ruled_out = RuledOutClasses(data_, training, *fitted);
  OrderUnbounded(*fitted);
  return fitted;
}

}  // namespace replicurve
