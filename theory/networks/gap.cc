// The generalisation gap of a least-squares readout of N features from P samples, after Ariosto,
// Pacelli, Ginelli, Gherardi and Rotondo. If the best readout has the error eps, Gaussian features
// give
//
//   train = eps (1 - N/P),      test = eps (P - 1) / (P - N - 1).
//
// GapTheory lists their difference and its limits.

#include "replicurve/gap.h"

#include "base/numbers.h"
#include "linalg/lapack.h"

namespace replicurve {

ReadoutMoments MomentsOfReadout(const Eigen::MatrixXd& features, const Eigen::MatrixXd& labels) {
  const auto count = static_cast<double>(labels.rows());
  const Svd svd = ThinSvd(features);
  const auto basis =
      svd.left.leftCols((svd.values.array() > kRankTolerance * svd.values(0)).count());
  const Eigen::VectorXd squares =
      (labels - basis * (basis.transpose() * labels)).rowwise().squaredNorm();
  return {static_cast<double>(basis.cols()), labels.squaredNorm() / count, squares.mean(),
          squares.dot(basis.rowwise().squaredNorm())};
}

GapTheory PredictGap(const ReadoutMoments& moments, double samples) {
  const auto [rank, label_power, residual, weighted_leverage] = moments;
  const double load = rank / samples;
  if (!(load < 1)) return {kNan, kNan, kNan, kNan, kNan};
  return {.gaussian = samples > rank + 1 ? residual * (load + rank / (samples - rank - 1)) : kNan,
          .mean_field = residual * load * (2 - load) / (1 - load),
          .asymptote = 2 * residual * load,
          .takeuchi = 2 * weighted_leverage / samples,
          .by_labels = 2 * label_power * load};
}

}  // namespace replicurve
