#pragma once

#include <Eigen/Core>
#include <vector>

#include "replicurve/data_set.h"

namespace replicurve {

// Points that have the same inputs and the same labels.
struct Copies {
  explicit Copies(const DataSet& data);

  std::vector<Eigen::Index> distinct;  // The first point of each kind.
  std::vector<Eigen::Index> counts;    // Of each kind.
  std::vector<Eigen::Index> kinds;     // Of each point.
};

// Whether points with the same inputs always have the same labels.
[[nodiscard]] bool LabelsFollowInputs(const DataSet& data, const Copies& copies);

// The points that remain if copies that are all in one group count as one, and how many rows each
// stands for.
struct MergedCopies {
  explicit MergedCopies(const DataSet& data);

  std::vector<Eigen::Index> rows;
  Eigen::ArrayXd counts;
};

}  // namespace replicurve
