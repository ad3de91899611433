#pragma once

#include <Eigen/Core>

// Matrices in huge pages where the system has them, which are quicker to fill and to read.
namespace replicurve {

// Uninitialised.
[[nodiscard]] Eigen::MatrixXd LargeMatrix(Eigen::Index rows, Eigen::Index columns);

// A matrix whose columns start on cache lines. Zeros fill it up to multiples of kMultiple.
class PaddedMatrix {
 public:
  static constexpr Eigen::Index kMultiple = 8;
  using View = Eigen::Map<Eigen::MatrixXd, Eigen::Unaligned, Eigen::OuterStride<>>;

  PaddedMatrix(Eigen::Index rows, Eigen::Index columns);  // Its own entries are uninitialised.
  PaddedMatrix(PaddedMatrix&&) = default;

  [[nodiscard]] View view() const { return view_; }

  // Hands over the memory, as a smaller matrix of any contents.
  [[nodiscard]] Eigen::MatrixXd Recycle(Eigen::Index rows, Eigen::Index columns) &&;

 private:
  Eigen::MatrixXd storage_;
  View view_;
};

}  // namespace replicurve
