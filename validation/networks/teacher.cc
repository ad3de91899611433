#include "validation/networks/teacher.h"

#include <cmath>

#include "validation/networks/pass.h"

namespace replicurve {

DataSet DrawFromTeacher(const NetworkShape& shape, Eigen::Index count, double noise, LabelKind kind,
                        RandomStream& random) {
  constexpr Eigen::Index kBlock = 1024;
  const Eigen::Index dimension = shape.sizes.front();
  const Eigen::VectorXd parameters = DrawParameters(shape, random);
  Pass<double> pass(shape);
  pass.Load(random.NormalMatrix(dimension, kBlock));
  const double size = pass.Forward(parameters).norm() / std::sqrt(kBlock);

  DataSet data{.inputs = Eigen::MatrixXd(dimension, count),
               .labels = Eigen::MatrixXd(count, 1),
               .task = kind};
  for (Eigen::Index i = 0; i < count; ++i) {
    data.inputs.col(i) = random.NormalMatrix(dimension, 1);
    data.labels(i, 0) = std::sqrt(noise) * random.Normal();
  }
  for (Eigen::Index first = 0; first < count && size > 0; first += kBlock) {
    const Eigen::Index width = std::min(kBlock, count - first);
    pass.Load(data.inputs.middleCols(first, width));
    data.labels.middleRows(first, width) += pass.Forward(parameters).transpose() / size;
  }
  if (data.classifies()) data.labels = 2 * (data.labels.array() > 0).cast<double>() - 1;
  return data;
}

}  // namespace replicurve
