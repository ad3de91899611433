#include "validation/data/feature_maps.h"

#include <algorithm>
#include <cmath>

#include "linalg/dense.h"
#include "linalg/lapack.h"
#include "model/data/gram.h"
#include "model/kernels/function.h"

namespace replicurve {

using Eigen::Index;
using Eigen::MatrixXd;

Features KernelFeatures(const KernelModel& model, const MatrixXd& points, Index known,
                        const StopPoint& stop_point) {
  MatrixXd factor = GramMatrix(model.kernel, points.leftCols(known));
  const auto [order, rank] = FactorPivoted(factor);
  stop_point();
  const Index others = points.cols() - known;
  Features features{MatrixXd(rank, points.cols()), Eigen::VectorXd::Zero(points.cols())};
  MatrixXd pivots(points.rows(), rank);
  for (Index i = 0; i < known; ++i) {
    const Index filled = std::min(i + 1, rank);
    features.values.col(order[i]).setZero();
    features.values.col(order[i]).head(filled) = factor.row(i).head(filled);
    if (i < rank) pivots.col(i) = points.col(order[i]);
  }
  auto rest = features.values.rightCols(others);
  rest = KernelMatrix(model.kernel, pivots, points.rightCols(others));
  SolveLower(factor.topLeftCorner(rank, rank), rest);
  features.outside.tail(others) =
      (KernelAt(model.kernel, model.dimension, 1.0) - rest.colwise().squaredNorm().array()).max(0);
  return features;
}

MatrixXd DrawFeatures(const RandomFeatures& architecture, const Features& inputs, double trace,
                      bool twin, RandomStream& random) {
  const auto width = static_cast<Index>(architecture.width);
  MatrixXd values;
  for (int layer = 0; layer < architecture.depth; ++layer) {
    const MatrixXd& below = layer == 0 ? inputs.values : values;
    MatrixXd fields = random.NormalMatrix(width, below.rows()) * below;
    for (Index i = 0; layer == 0 && i < inputs.outside.size(); ++i) {
      if (inputs.outside(i) > 0)
        fields.col(i) += std::sqrt(inputs.outside(i)) * random.NormalMatrix(width, 1);
    }
    const ActivationMoments moments = MomentsOf(architecture.activation, trace);
    const double scale = 1 / std::sqrt(architecture.width);
    for (double& field : fields.reshaped()) {
      field = scale * (twin && moments.rest > 0
                           ? moments.slope * field + std::sqrt(moments.rest) * random.Normal()
                           : Apply(architecture.activation, field) - moments.mean);
    }
    values = std::move(fields);
    trace = moments.variance;
  }
  return values;
}

}  // namespace replicurve
