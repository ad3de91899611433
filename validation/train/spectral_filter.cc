#include "validation/train/spectral_filter.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/numbers.h"
#include "linalg/lapack.h"

namespace replicurve {

Eigen::MatrixXd FilterSpectrally(const Eigen::MatrixXd& inputs, const Sample& sample,
                                 std::span<const Problem> problems, const StopPoint& stop_point) {
  Eigen::MatrixXd weights(inputs.rows(), problems.size());
  std::set<double> sizes;
  for (const Problem& problem : problems) sizes.insert(problem.samples);
  for (const double size : sizes) {
    stop_point();
    const Svd svd = ThinSvd(inputs.leftCols(static_cast<Eigen::Index>(size)));
    const double rounding =
        kEpsilon * std::max(size, static_cast<double>(inputs.rows())) * svd.values(0);
    for (Eigen::Index j = 0; j < weights.cols(); ++j) {
      const Problem& problem = problems[j];
      if (problem.samples != size) continue;
      // dw/dt = -(X (X'w - y) + ridge w) / n relaxes each singular direction at its own rate.
      const auto gain = [&](double value) {
        const double stiffness = value * value + problem.ridge;
        if (value <= rounding || problem.time() == 0) return 0.0;
        if (problem.ridge < 0 && stiffness <= 0) return kNan;
        return -value * std::expm1(-problem.time() * stiffness / size) / stiffness;
      };
      weights.col(j) = svd.left * svd.values.unaryExpr(gain).cwiseProduct(svd.right_transposed *
                                                                          sample.Labels(problem));
    }
  }
  return weights;
}

}  // namespace replicurve
