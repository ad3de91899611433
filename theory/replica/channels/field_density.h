#pragma once

#include <span>
#include <vector>

#include "model/labels/noise.h"
#include "replicurve/problem.h"
#include "theory/numerics/panels.h"
#include "theory/replica/jet.h"

#include "base/numbers.h"

namespace replicurve {

// How a student's output omega on a new point relates to the teacher's, z, of variance rho. The
// last two follow from m and q, but only by subtractions that cancel.
struct Overlaps {
  Jet m;           // E omega z
  Jet q;           // E omega^2
  Jet excess;      // E (omega - z)^2
  Jet orthogonal;  // q - m^2 / rho
  Jet intercept;
};

// What the labels are, apart from the student.
struct LabelModel {
  LabelModel(const Teacher& its_teacher, double its_signal, double label_noise)
      : teacher(its_teacher), signal(its_signal), noise(LabelNoise(its_teacher, label_noise)) {}

  Teacher teacher;
  double signal;
  std::vector<NoiseComponent> noise;
};

// The law of a loss's argument u on a new point: the margin y (omega + b) for classes, otherwise
// the residual omega + b - y. This is all that the channel needs of the teacher.
class FieldDensity {
 public:
  // For a force g(u) on u, the integral of `signal` times g is the mean derivative of the force on
  // omega with respect to z, and that of `intercept` times g is the mean force on b.
  struct Weights {
    Jet density;
    Jet signal;
    Jet intercept;
  };

  // Of a mixture, `only_label` selects the points with that label.
  FieldDensity(const LabelModel& labels, const Overlaps& overlaps, double only_label = 0);

  [[nodiscard]] Weights At(const Jet& u) const;
  [[nodiscard]] double DensityAt(double u) const;

  [[nodiscard]] double low() const { return low_; }
  [[nodiscard]] double high() const { return high_; }
  [[nodiscard]] std::span<const Feature> features() const { return features_; }

 private:
  struct Bump {
    Jet mean;
    Jet precision;  // 1 / deviation
    Jet height;
    double signal = 0;
    double intercept = 0;
  };

  // Multiplies the one bump by share * cdf(slope (u - mean)).
  struct Tilt {
    double share;
    Jet slope;
    Jet signal;  // Of the normal density there, in the signal's weight.
  };

  void AddBump(double share, const Jet& mean, const Jet& variance, double signal, double intercept);
  void AddTilt(double share, const Jet& slope, const Jet& signal);
  void AddClasses(const LabelModel& labels, const Overlaps& overlaps, double only_label);
  void AddSignTeacher(const LabelModel& labels, const Overlaps& overlaps);
  void TrimTiltedSide();

  std::vector<Bump> bumps_;
  std::vector<Tilt> tilts_;
  double untilted_ = 1;
  std::vector<Feature> features_;
  double low_ = kInfinity;
  double high_ = -kInfinity;
};

// The share of new points that sign(omega + b) gets wrong.
[[nodiscard]] double ErrorRate(const LabelModel& labels, const Overlaps& overlaps);

// E (y - omega - b)^2
[[nodiscard]] double MeanSquaredError(const LabelModel& labels, const Overlaps& overlaps);

}  // namespace replicurve
