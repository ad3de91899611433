#include "validation/networks/flatness.h"

#include <array>
#include <cmath>
#include <utility>

#include "base/numbers.h"
#include "linalg/band.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::VectorXd;

// Lanczos' method. The largest Ritz value is within its residual of an eigenvalue, and in practice
// within that squared.
double TopEigenvalue(const std::function<VectorXd(const VectorXd&)>& multiply, VectorXd current) {
  constexpr Index kMostSteps = 150;
  constexpr double kResidual = 1e-4;
  Eigen::MatrixXd t(2, kMostSteps);  // The diagonal and the subdiagonal.
  VectorXd previous = VectorXd::Zero(current.size());
  for (Index k = 0; k < kMostSteps; ++k) {
    VectorXd next = multiply(current) - (k > 0 ? t(1, k - 1) : 0) * previous;
    t(0, k) = next.dot(current);
    next -= t(0, k) * current;
    t(1, k) = next.norm();
    const auto [values, vectors] = Diagonalise(BandMatrix{t.leftCols(k + 1)});
    if (std::abs(t(1, k) * vectors(k, k)) <= kResidual * std::abs(values(k))) return values(k);
    previous = std::exchange(current, next / t(1, k));
  }
  return kNan;
}

}  // namespace

// A central difference of gradients, which keeps about nine digits.
VectorXd HessianProduct(const NetworkShape& shape, const VectorXd& parameters, Criterion criterion,
                        const Examples& examples, const VectorXd& direction) {
  constexpr double kStep = 1e-5;
  const std::array<VectorXd, 2> ends = {parameters + kStep * direction,
                                        parameters - kStep * direction};
  VectorXd product = VectorXd::Zero(parameters.size());
  Pass<double> pass(shape);
  examples.ForEachBlock([&](const Examples& block, Index /*first*/) {
    pass.Load(block);
    if (shape.activation == Activation::kRelu) pass.Forward(parameters);
    for (const VectorXd& end : ends) {
      Eigen::MatrixXd outputs = pass.Forward(end, true);
      DifferentiateLoss(criterion, block.Labels(), outputs);
      pass.Backward(end, (&end == ends.data() ? 1 : -1) * outputs, product, true);
    }
  });
  return product / (2 * kStep * static_cast<double>(examples.size()));
}

Flatness MeasureFlatness(const NetworkShape& shape, const VectorXd& parameters,
                         const Training& training, const Examples& examples, double radius,
                         RandomStream& random, const StopPoint& stop_point) {
  constexpr std::size_t kMostExamples = 2000;
  constexpr int kProbes = 30;
  const Examples used = examples.First(kMostExamples);
  const auto count = static_cast<double>(parameters.size());
  const auto draw = [&] { return VectorXd(random.NormalMatrix(parameters.size(), 1)); };
  const auto multiply = [&](const VectorXd& direction) {
    stop_point();
    return HessianProduct(shape, parameters, training.criterion, used, direction);
  };
  Flatness flatness{TopEigenvalue(multiply, draw().normalized()), 0, 0};
  for (int probe = 0; probe < kProbes; ++probe) {
    const VectorXd signs = draw().cwiseSign() / std::sqrt(count);
    flatness.trace += count * signs.dot(multiply(signs)) / kProbes;
    const double distance = radius * parameters.norm() * std::pow(random.Uniform(), 1 / count);
    flatness.ball_loss +=
        Evaluate(shape, parameters + distance * draw().normalized(), training, used).loss / kProbes;
  }
  return flatness;
}

}  // namespace replicurve
