#pragma once

#include "validation/coordinates.h"
#include "validation/examiner.h"
#include "validation/trainer.h"

namespace replicurve {

// The measurements of a separating student, once its weights have gone to infinity.
void GrowWithoutBound(Quantities<double>& measured);

// Trains the students that minimise an objective, each from where the last one ended.
class ConvexStudent {
 public:
  ConvexStudent(const GaussianFeatures& features, const Coordinates& coordinates,
                const Examiner& examiner, const Checkpoint& checkpoint)
      : features_(features),
        coordinates_(coordinates),
        examiner_(examiner),
        checkpoint_(checkpoint) {}

  [[nodiscard]] Outcome Train(const Problem& problem, const Eigen::VectorXd& labels);

  // Whether some weights bring every point to the loss's minimum.
  [[nodiscard]] bool CanFit(const Problem& problem, const Eigen::VectorXd& labels);

 private:
  [[nodiscard]] bool Optimise(const Objective& objective, Fit& fit) const;

  const GaussianFeatures& features_;
  const Coordinates& coordinates_;
  const Examiner& examiner_;
  const Checkpoint& checkpoint_;
  Fit fit_;
  Fit separator_;  // Of the last test of separability.

  // What `fit_` was a solution of.
  bool in_span_ = false;
  bool constrained_ = false;
  double ridge_ = -1;
};

}  // namespace replicurve
