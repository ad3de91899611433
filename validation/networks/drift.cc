#include "validation/networks/drift.h"

#include "base/numbers.h"
#include "model/data/gram.h"
#include "validation/networks/pass.h"

namespace replicurve {

using Eigen::MatrixXd;

MatrixXd TangentKernel(const NetworkShape& shape, const Eigen::VectorXd& parameters,
                       const MatrixXd& inputs) {
  Pass<double> pass(shape);
  pass.Load(inputs);
  MatrixXd first_output = MatrixXd::Zero(shape.sizes.back(), inputs.cols());
  first_output.row(0).setOnes();
  Eigen::VectorXd unused;
  pass.Forward(parameters);
  pass.Backward(parameters, first_output, unused);
  MatrixXd kernel = MatrixXd::Zero(inputs.cols(), inputs.cols());
  for (std::size_t layer = 0; layer < shape.layers(); ++layer) {
    kernel += Square(shape.Scale(layer)) *
              (pass.error(layer).transpose() * pass.error(layer))
                  .cwiseProduct(pass.input(layer).transpose() * pass.input(layer));
  }
  return kernel;
}

Drift MeasureDrift(const NetworkShape& shape, const Eigen::VectorXd& start,
                   const Eigen::VectorXd& parameters, const Examples& examples) {
  constexpr std::size_t kProbes = 200;
  MatrixXd probes;
  examples.First(kProbes).GatherInputs(probes);
  for (auto probe : probes.colwise()) probe = std::sqrt(probes.rows()) * probe.normalized();
  const MatrixXd kernel = TangentKernel(shape, parameters, probes);
  const auto distance = [&](const MatrixXd& other) {
    return (kernel - other).norm() / other.norm();
  };
  const Kernel limit{.kind = Kernel::Kind::kNtk,
                     .activation = shape.activation,
                     .depth = static_cast<int>(shape.layers() - 1)};
  return {distance(TangentKernel(shape, start, probes)), distance(GramMatrix(limit, probes))};
}

}  // namespace replicurve
