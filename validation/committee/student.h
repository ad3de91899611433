#pragma once

#include <Eigen/Core>

#include "replicurve/committee.h"
#include "validation/data/random_stream.h"

namespace replicurve {

// A two-layer student and its teacher in D dimensions, under SGD on fresh Gaussian samples.
//
// All weights lie in a span of few dimensions, and are kept as coordinates there. A sample has a
// normal coordinate along each axis. The rest of it, whose squared length is chi-squared, gives the
// span one more axis. The inputs are isotropic, so this is exact at any D, and a step's cost does
// not depend on D.
class CommitteeStudent {
 public:
  CommitteeStudent(const CommitteeMachine& machine, double dimension, RandomStream& random);

  // Draws a sample and takes its gradient. The weights move when a batch is full.
  void Learn();

  // The mean of (f - y)^2 over so many new points, without the labels' noise.
  [[nodiscard]] double ExcessError(int points);

  [[nodiscard]] OrderParameters order() const;

 private:
  using Rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  // Draws an input's part in the span, and keeps the fields and outputs. Returns f - y, noise
  // apart.
  [[nodiscard]] double ResidualOfNewInput();
  void DropUnusedAxes();

  CommitteeMachine machine_;
  double dimension_;
  RandomStream& random_;
  int units_;
  double gain_;  // g(u) = erf(gain u)

  // A row for each unit, with w / sqrt(D). The first axes are the teacher's units. With batches, as
  // many rows follow for the weights after this batch, and likewise in the readout.
  Rows weights_;
  Eigen::VectorXd readout_;
  int axes_;
  double in_batch_ = 0;

  Eigen::VectorXd input_;  // sqrt(D) x
  Eigen::VectorXd fields_;
  Eigen::VectorXd outputs_;
  Rows rotated_;
};

}  // namespace replicurve
