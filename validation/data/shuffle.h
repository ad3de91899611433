#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "replicurve/data_set.h"
#include "validation/data/random_stream.h"

namespace replicurve {

// A data set's points in a random order that keeps each group together. Students train on the
// first of them. Without groups, each point is one.
class Shuffle {
 public:
  Shuffle(const DataSet& data, RandomStream& random);  // Throws InputError if there is one group.

  [[nodiscard]] std::span<const Eigen::Index> order() const { return order_; }

  // The last group is always left for the test.
  [[nodiscard]] Eigen::Index TrainingSize(double samples) const;

  // The groups that have no point among the first `size`.
  [[nodiscard]] std::span<const Eigen::Index> TestPoints(Eigen::Index size) const;

  // Moves those to the front, as the next fold of a cross-validation does.
  void NextFold(Eigen::Index size);

 private:
  std::vector<Eigen::Index> order_;
  std::vector<Eigen::Index> starts_;  // Of each group but the first.
};

}  // namespace replicurve
