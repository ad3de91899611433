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
  const double applies = load < 1 ? 1 : kNan;
  return {samples > rank + 1 ? residual * (load + rank / (samples - rank - 1)) : kNan,
          applies * residual * load * (2 - load) / (1 - load), 2 * residual * applies * load,
          2 * applies * weighted_leverage / samples, 2 * applies * label_power * load};
}

}  // namespace replicurve
