#pragma once

#include <vector>

#include "replicurve/solution.h"
#include "theory/bayes/prior.h"
#include "theory/labels/label_model.h"

namespace replicurve {

// Every solution of the Bayes-optimal equations, at every size (Barbier et al. 2019).
//
// Given q^, the prior gives q, the channel gives its Fisher information, and then the size is
// explicit: n = q^ / fisher. Where that curve rises its solutions are stable, and where it folds
// back two of them coexist. So one scan along ln q^ finds all branches and their ends.
class BayesCurve {
 public:
  struct Point {
    double log_q_hat = 0;
    double samples = 0;
    WeightPosterior weights;
    double label_entropy = 0;

    // Minus the logarithm of the evidence, per sample.
    [[nodiscard]] double FreeEnergy(double n) const;
  };

  BayesCurve(const Spectrum& spectrum, const Teacher& teacher, double noise);

  [[nodiscard]] bool IsFor(const Problem& problem) const {
    return problem.teacher == labels_->teacher && problem.noise == noise_;
  }

  [[nodiscard]] Solution Solve(double samples) const;

  // The stable solutions, from the least informed to the most. Empty if out of range.
  [[nodiscard]] std::vector<Point> Branches(double samples) const;

  // The size at which q leaves zero; to rounding, 0 if it does so at once.
  [[nodiscard]] double onset() const { return points_.front().samples; }

  // The least and the largest size at which branches coexist. They are equal if the curve runs into
  // exact recovery without a fold, and NaN if it does neither.
  [[nodiscard]] Loss::Interval Coexistence() const;

 private:
  [[nodiscard]] bool Exceeds(double x, double y) const { return x > y * (1 + labels_->accuracy()); }
  [[nodiscard]] Point At(double log_q_hat) const;
  [[nodiscard]] Point Exact() const;
  void RefineTurns();

  LabelModelPointer labels_;
  double noise_;
  BayesPriorPointer prior_;
  bool finite_;
  std::vector<Point> points_;  // The size is monotone between neighbours.
  std::vector<double> turns_;  // The sizes at which the curve folds.
};

}  // namespace replicurve
