#pragma once

#include <Eigen/Core>
#include <vector>

#include "replicurve/data_set.h"
#include "replicurve/quantities.h"

namespace replicurve {

// For a Gaussian. A certain 0 counts as half.
[[nodiscard]] double ChanceOfPositive(double mean, double variance);

// The factors by which a point's residual shrinks if the student has seen it, or a copy of it.
struct Exposure {
  double kept = 1;          // The share of it that is left when the point is trained on.
  double leak = 0;          // The chance that it is not, but a copy of it is.
  double kept_in_leak = 1;  // The share that is left then.
};

// The predictions at each point of the pool, over the training sets that lack it and its copies.
struct HeldOut {
  std::vector<Eigen::Index> rows;  // Of the data, one for each point here.
  Eigen::ArrayXd counts;           // How many copies each stands for.

  Eigen::MatrixXd residuals;  // The labels less the mean prediction.
  Eigen::MatrixXd variances;  // Of each class's output; for regression, only their sum.
  std::vector<Exposure> exposures;

  [[nodiscard]] Eigen::ArrayXd TestMseByPoint() const;  // What each point adds to the mean.
  [[nodiscard]] double TestMse() const { return TestMseByPoint().sum(); }

  // With each prediction taken as Gaussian.
  [[nodiscard]] double TestErrorRate(const DataSet& data) const;

  // The mean squared errors, and for classes the error rates.
  [[nodiscard]] Quantities<double> Errors(const DataSet& data) const;
};

}  // namespace replicurve
