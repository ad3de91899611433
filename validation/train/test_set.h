#pragma once

#include "replicurve/quantities.h"
#include "validation/data/gaussian_features.h"

namespace replicurve {

// All that a new point can tell of a trained student, in whitened coordinates.
struct StudentSummary {
  double m = 0;         // student . teacher
  double q = 0;         // |student|^2
  double distance = 0;  // |student - teacher|^2
  double intercept = 0;
};

// Measures students on new points. Those matter only through the plane of student and teacher, so
// a test set is cheap; where plane geometry gives an average exactly, it is not needed at all.
class TestSet {
 public:
  TestSet(const GaussianFeatures& features, const Sample& sample, double balance,
          RandomStream& random);

  [[nodiscard]] StudentSummary Summarise(const Eigen::VectorXd& weights,
                                         double intercept = 0) const;

  // The test errors, the test loss, the calibration and the summary's own numbers. The problem's
  // loss is on margins for classes.
  [[nodiscard]] Quantities<double> Measure(const Problem& problem,
                                           const StudentSummary& student) const;

 private:
  const Eigen::VectorXd& teacher_;
  double unlearnable_;
  LabelDraws draws_;
  Eigen::VectorXd along_;  // Standard normal coordinates along the teacher, and across it.
  Eigen::VectorXd across_;
};

// Adds the test quantities of a student with these outputs on new points.
void MeasureOnTestSet(const Problem& problem, const Eigen::VectorXd& outputs,
                      const Eigen::VectorXd& teacher_outputs, const LabelDraws& draws,
                      Quantities<double>& measured);

// Over all these points, unweighted.
[[nodiscard]] double MeanLoss(const Problem& problem, const Eigen::VectorXd& outputs,
                              const Eigen::VectorXd& labels);

// The training errors and loss of these outputs, over the samples that are kept.
void MeasureTraining(const Problem& problem, const Eigen::VectorXd& outputs, const Targets& targets,
                     Quantities<double>& measured);

}  // namespace replicurve
