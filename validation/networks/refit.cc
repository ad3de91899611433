#include "validation/networks/refit.h"

#include "linalg/lapack.h"
#include "validation/networks/pass.h"

namespace replicurve {

using Eigen::Index;
using Eigen::MatrixXd;

LastLayerData::LastLayerData(const NetworkShape& shape, const Eigen::VectorXd& parameters,
                             const Examples& examples)
    : labels(examples.Labels().transpose()) {
  const Index width = shape.sizes[shape.layers() - 1];
  features.setOnes(examples.size(), width + (shape.biases ? 1 : 0));
  features.leftCols(width) = Signals(shape, parameters, examples, shape.layers() - 1).transpose();
}

double RefittedGap(const LastLayerData& train, const LastLayerData& test) {
  const MatrixXd readout = SolveLeastSquares(train.features, train.labels);
  const auto error = [&](const LastLayerData& data) {
    return (data.labels - data.features * readout).squaredNorm() /
           static_cast<double>(data.labels.rows());
  };
  return error(test) - error(train);
}

double FreshGap(const LastLayerData& population, Index samples, int draws, RandomStream& random) {
  std::vector<Index> rows(samples);
  double sum = 0;
  for (int draw = 0; draw < draws; ++draw) {
    for (Index& row : rows) row = random.Below(population.labels.rows());
    sum += RefittedGap({population.features(rows, Eigen::indexing::all),
                        population.labels(rows, Eigen::indexing::all)},
                       population);
  }
  return sum / draws;
}

}  // namespace replicurve
