#pragma once

#include "model/network.h"
#include "validation/data/random_stream.h"
#include "validation/networks/examples.h"

namespace replicurve {

// What a network's last layer sees, a row an example. A bias is a constant feature.
struct LastLayerData {
  LastLayerData(const NetworkShape& shape, const Eigen::VectorXd& parameters,
                const Examples& examples);
  LastLayerData(Eigen::MatrixXd its_features, Eigen::MatrixXd its_labels)
      : features(std::move(its_features)), labels(std::move(its_labels)) {}

  Eigen::MatrixXd features;
  Eigen::MatrixXd labels;
};

// The test error less the training error, of the least-squares readout with the least norm.
[[nodiscard]] double RefittedGap(const LastLayerData& train, const LastLayerData& test);

// Its mean over training sets that are drawn from `population`, with replacement.
[[nodiscard]] double FreshGap(const LastLayerData& population, Eigen::Index samples, int draws,
                              RandomStream& random);

}  // namespace replicurve
