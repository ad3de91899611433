#pragma once

#include <optional>
#include <span>

#include "linalg/lapack.h"
#include "validation/data/sample.h"
#include "validation/optimise/objective.h"

namespace replicurve {

// The largest size among these problems that is best trained in the span of its points.
[[nodiscard]] Eigen::Index SpannedSize(std::span<const Problem> problems, Eigen::Index dimension);

// States a problem as an Objective, in the fewest coordinates that hold its solution.
//
// Those are the whitened features; or, for a ridge penalty and fewer points than features, the
// factor R of X = Q R, whose leading n x n block serves the first n points.
class Coordinates {
 public:
  // `spanned` is the largest size for which the span of the points is wanted; it may be 0.
  Coordinates(const Eigen::VectorXd& eigenvalues, const Sample& sample, Eigen::Index spanned,
              bool intercept);

  [[nodiscard]] const Eigen::VectorXd& eigenvalues() const { return eigenvalues_; }
  [[nodiscard]] bool InSpan(const Problem& problem) const;

  // The problem's loss is on margins for classes.
  [[nodiscard]] Objective ObjectiveOf(const Problem& problem, const Targets& targets) const;

  [[nodiscard]] Eigen::VectorXd Whitened(const Problem& problem,
                                         const Eigen::VectorXd& weights) const;
  [[nodiscard]] double Intercept(const Eigen::VectorXd& weights) const {
    return constants_ > 0 ? weights(0) : 0;
  }

 private:
  const Eigen::VectorXd& eigenvalues_;
  const Sample& sample_;
  Eigen::Index constants_;         // The first coordinate is the intercept's, if there is one.
  Eigen::MatrixXd with_constant_;  // The whitened inputs, if they need that row.
  double unit_;                    // The largest eigenvalue.
  std::optional<QrFactorisation> qr_;
  Eigen::MatrixXd in_span_;
};

}  // namespace replicurve
