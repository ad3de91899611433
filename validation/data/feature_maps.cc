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

// With K = L L' on the pivots, the coordinates of a point x are L^-1 K(pivots, x).
MatrixXd CoordinatesInSpan(MatrixXd gram, const KernelWithOthers& with_others,
                           const StopPoint& stop_point) {
  const auto [order, rank] = FactorPivoted(gram);
  stop_point();
  MatrixXd rest = with_others({order.begin(), order.begin() + rank});
  if (rank == 0) return MatrixXd::Zero(1, gram.rows() + rest.cols());
  SolveLower(gram.topLeftCorner(rank, rank), rest);
  MatrixXd coordinates(rank, gram.rows() + rest.cols());
  for (Index i = 0; i < gram.rows(); ++i) {
    const Index filled = std::min(i + 1, rank);
    coordinates.col(order[i]).setZero();
    coordinates.col(order[i]).head(filled) = gram.row(i).head(filled);
  }
  coordinates.rightCols(rest.cols()) = rest;
  return coordinates;
}

Features KernelFeatures(const KernelModel& model, const MatrixXd& points, Index known,
                        const StopPoint& stop_point) {
  const Index others = points.cols() - known;
  const auto with_others = [&](const std::vector<Index>& pivots) {
    return KernelMatrix(model.kernel, MatrixXd(points(Eigen::all, pivots)),
                        points.rightCols(others));
  };
  Features features{
      CoordinatesInSpan(GramMatrix(model.kernel, points.leftCols(known)), with_others, stop_point),
      Eigen::VectorXd::Zero(points.cols())};
  features.outside.tail(others) =
      (KernelAt(model.kernel, model.dimension, 1.0) -
       features.values.rightCols(others).colwise().squaredNorm().array())
          .max(0);
  return features;
}

void Activate(const RandomFeatures& architecture, const ActivationMoments& moments, bool twin,
              MatrixXd& fields, RandomStream& random) {
  const double scale = 1 / std::sqrt(architecture.width);
  for (double& field : fields.reshaped()) {
    field = scale * (twin && moments.rest > 0
                         ? moments.slope * field + std::sqrt(moments.rest) * random.Normal()
                         : Apply(architecture.activation, field) - moments.mean);
  }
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
    Activate(architecture, moments, twin, fields, random);
    values = std::move(fields);
    trace = moments.variance;
  }
  return values;
}

}  // namespace replicurve
