#pragma once

#include "validation/train/coordinates.h"
#include "validation/train/test_set.h"
#include "validation/train/trainer.h"

namespace replicurve {

// The one class of all the kept samples, if the intercept alone then lowers their loss for ever.
[[nodiscard]] std::optional<double> RunawayLabel(const Problem& problem, const Targets& targets);

// The measurements of a separating student, once its weights have gone to infinity.
void GrowWithoutBound(Quantities<double>& measured);

// Trains the students that minimise an objective, each from where the last one ended.
class ConvexStudent {
 public:
  // Measures a student on new points, from its whitened weights and its intercept.
  using Measurer = std::function<Quantities<double>(const Eigen::VectorXd&, double)>;

  ConvexStudent(const Coordinates& coordinates, const StopPoint& stop_point)
      : coordinates_(coordinates), stop_point_(stop_point) {}

  [[nodiscard]] Outcome Train(const Problem& problem, const Targets& targets,
                              const Measurer& measure);

  // Whether some weights bring every point to the loss's minimum.
  [[nodiscard]] bool CanFit(const Problem& problem, const Targets& targets);

 private:
  [[nodiscard]] bool Optimise(const Objective& objective, Fit& fit) const;

  const Coordinates& coordinates_;

  const StopPoint& stop_point_;
  Fit fit_;
  Fit separator_;  // Of the last test of separability.

  // What `fit_` was a solution of.
  bool in_span_ = false;
  bool constrained_ = false;
  double ridge_ = -1;
};

}  // namespace replicurve
