#pragma once

#include <optional>

#include "support/lapack.h"
#include "validation/gaussian_features.h"
#include "validation/objective.h"

namespace replicurve {

// States a problem as an Objective, in the fewest coordinates that hold its solution.
//
// Those are the whitened features; or, for a ridge penalty and fewer points than features, the
// factor R of X = Q R, whose leading n x n block serves the first n points.
class Coordinates {
 public:
  // `spanned` is the largest size for which the span of the points is wanted; it may be 0.
  Coordinates(const GaussianFeatures& features, const Sample& sample, Eigen::Index spanned,
              bool intercept);

  [[nodiscard]] bool InSpan(const Problem& problem) const;

  // The problem's loss is on margins for classes.
  [[nodiscard]] Objective ObjectiveOf(const Problem& problem, const Eigen::VectorXd& labels) const;

  [[nodiscard]] Eigen::VectorXd Whitened(const Problem& problem,
                                         const Eigen::VectorXd& weights) const;
  [[nodiscard]] double Intercept(const Eigen::VectorXd& weights) const {
    return constants_ > 0 ? weights(0) : 0;
  }

 private:
  const GaussianFeatures& features_;
  const Sample& sample_;
  Eigen::Index constants_;         // The first coordinate is the intercept's, if there is one.
  Eigen::MatrixXd with_constant_;  // The whitened inputs, if they need that row.
  double unit_;                    // The largest eigenvalue.
  std::optional<QrFactorisation> qr_;
  Eigen::MatrixXd in_span_;
};

}  // namespace replicurve
