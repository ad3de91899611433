#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "replicurve/data_set.h"

namespace replicurve {

// A point of a data set with the labels of a point: its own, unless they were made random.
struct Example {
  Eigen::Index point;
  Eigen::Index label;
};

// Some examples from a data set, which they do not copy.
struct Examples {
  static constexpr std::size_t kBlock = 256;

  [[nodiscard]] Eigen::Index size() const { return std::ssize(rows); }
  [[nodiscard]] Examples With(std::span<const Example> other_rows) const {
    return {data, other_rows, all_labels};
  }
  [[nodiscard]] Examples First(std::size_t most) const {
    return With(rows.first(std::min(most, rows.size())));
  }

  // Calls visit(block, position of its first example).
  template <typename Visit>
  void ForEachBlock(const Visit& visit, std::size_t block_size = kBlock) const {
    for (std::size_t first = 0; first < rows.size(); first += block_size)
      visit(With(rows.subspan(first)).First(block_size), static_cast<Eigen::Index>(first));
  }

  // A column an example.
  template <typename Real>
  void GatherInputs(Eigen::MatrixX<Real>& inputs) const {
    inputs.resize(data->inputs.rows(), size());
    for (Eigen::Index i = 0; i < size(); ++i)
      inputs.col(i) = data->inputs.col(rows[i].point).cast<Real>();
  }
  [[nodiscard]] Eigen::MatrixXd Labels() const {
    Eigen::MatrixXd labels(all_labels->cols(), size());
    for (Eigen::Index i = 0; i < size(); ++i) labels.col(i) = all_labels->row(rows[i].label);
    return labels;
  }

  const DataSet* data;
  std::span<const Example> rows;
  const Eigen::MatrixXd* all_labels = &data->labels;  // Or the same in other units.
};

}  // namespace replicurve
