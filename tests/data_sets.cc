#include "tests/data_sets.h"

#include <fmt/format.h>

#include <fstream>

#include "validation/data/random_stream.h"

namespace replicurve::testing {

DataSet GaussianData(Eigen::Index size, Eigen::Index features, double noise, std::uint64_t seed) {
  RandomStream random(seed, 0);
  const Eigen::VectorXd scales =
      Eigen::ArrayXd::LinSpaced(features, 1, static_cast<double>(features)).rsqrt();
  const Eigen::MatrixXd white = random.NormalMatrix(features, size);
  return {.inputs = scales.asDiagonal() * white,
          .labels = white.transpose() * scales.normalized() +
                    std::sqrt(noise) * random.NormalMatrix(size, 1)};
}

DataSet GaussianClasses(Eigen::Index size, Eigen::Index features, double noise,
                        std::uint64_t seed) {
  DataSet data = GaussianData(size, features, noise, seed);
  data.labels = data.labels.cwiseSign();
  data.task = LabelKind::kClasses;
  return data;
}

std::string SavedAs(const std::string& name, const DataSet& data) {
  std::ofstream file(name);
  for (Eigen::Index k = 0; k < data.inputs.rows(); ++k) file << 'x' << k << ',';
  file << "y\n";
  for (Eigen::Index i = 0; i < data.size(); ++i)
    file << fmt::format("{},{}\n", fmt::join(data.inputs.col(i), ","), data.labels(i, 0));
  return " --data " + name + " --label y";
}

std::string FashionOptions() {
  return fmt::format(
      " --data {0}/train-images-idx3-ubyte.gz --labels {0}/train-labels-idx1-ubyte.gz --task "
      "classification",
      "/usr/share/datasets/fashion-mnist");
}

}  // namespace replicurve::testing
