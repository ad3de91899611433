#pragma once

#include <Eigen/Core>
#include <map>

#include "model/labels/evidence.h"

namespace replicurve {

// Derivatives in omega of ln Z, the log-likelihood of a label if the teacher's output is Gaussian
// with the mean omega.
struct LabelScore {
  double slope;
  double curvature;  // Minus the second derivative.
};

// What message passing knows of how these labels were made.
class LabelScorer {
 public:
  LabelScorer(const Problem& problem, double signal, const Eigen::VectorXd& labels);

  [[nodiscard]] LabelScore At(double label, double omega, double variance) const;

 private:
  const Teacher& teacher_;
  std::vector<NoiseComponent> noise_;
  std::map<double, LabelEvidence> evidence_;  // By label, for a law that has no closed form.
};

// A Bayes-optimal student gives a new point its likelier class. This turns its estimates of the
// teacher's output into numbers with the sign of that class, where they do not have it already.
void DecideClasses(const Problem& problem, double signal, Eigen::VectorXd& outputs,
                   double variance);

}  // namespace replicurve
