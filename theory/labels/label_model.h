#pragma once

#include <cmath>
#include <memory>
#include <numbers>
#include <utility>
#include <vector>

#include "model/labels/noise.h"
#include "replicurve/problem.h"
#include "replicurve/quantities.h"
#include "theory/labels/field_density.h"

// Averages over the labels. On a new point the teacher's output z and the student's omega are
// jointly Gaussian, with variances rho and q and covariance m (Loureiro et al. 2021). The label
// depends on z alone.
namespace replicurve {

// The two after m and q follow from them, but only by subtractions that cancel.
struct Overlaps {
  Jet m;           // E omega z
  Jet q;           // E omega^2
  Jet excess;      // E (omega - z)^2
  Jet orthogonal;  // q - m^2 / rho
  Jet intercept;
};

// Of the likelihood Z(y | omega).
struct LabelInformation {
  double fisher = 0;   // E (d ln Z / d omega)^2
  double entropy = 0;  // -E ln Z
};

struct ClassRates {
  double sensitivity = kNan;  // The share of the class +1 that is right.
  double specificity = kNan;
  double auc = kNan;  // The chance that a point of the class +1 has a higher output than one of -1.

  void CopyTo(Quantities<double>& quantities) const {
    quantities.test_sensitivity = sensitivity;
    quantities.test_specificity = specificity;
    quantities.test_auc = auc;
  }
};

struct LabelParameters {
  Teacher teacher;
  double signal;  // rho
  std::vector<NoiseComponent> noise;
};

class LabelModel : public LabelParameters {
 public:
  explicit LabelModel(LabelParameters parameters) : LabelParameters(std::move(parameters)) {}
  virtual ~LabelModel() = default;

  // Only a closed form has it. Of a mixture, `only_label` selects the points with that label; 0
  // selects all.
  [[nodiscard]] virtual FieldDensity Density(const Overlaps& /*overlaps*/,
                                             double /*only_label*/) const {
    return {};
  }

  // E (y - omega - b)^2
  [[nodiscard]] virtual double MeanSquaredError(const Overlaps& /*overlaps*/) const { return kNan; }

  // For classes, the share of new points that sign(omega + b) gets wrong.
  [[nodiscard]] virtual double ErrorRate(const Overlaps& /*overlaps*/) const { return kNan; }
  [[nodiscard]] virtual ClassRates Rates(const Overlaps& /*overlaps*/) const { return {}; }

  // For a Bayes-optimal student, z given omega is Gaussian with variance mmse (Barbier et al.
  // 2019).
  [[nodiscard]] virtual LabelInformation Information(double /*q*/, double /*mmse*/) const {
    return {kNan, kNan};
  }

  // The error rate and the rates of that student, which gives a point its likelier class.
  [[nodiscard]] virtual std::pair<double, ClassRates> BayesRates(const Overlaps& overlaps) const {
    return {ErrorRate(overlaps), Rates(overlaps)};
  }

  // Relative, of the Fisher information.
  [[nodiscard]] virtual double accuracy() const { return 1e-12; }

  // E Var(y | omega), for real labels.
  [[nodiscard]] virtual double LeastSquaredError(double /*q*/, double /*mmse*/) const {
    return kNan;
  }

 protected:
  // Deviations beyond which a likelihood's Gaussian is negligible.
  static constexpr double kFieldReach = 9;

  static double GaussianEntropy(double variance) {
    return std::log(2 * std::numbers::pi * std::numbers::e * variance) / 2;
  }
  static double BinaryEntropy(double p) {
    return p > 0 ? -p * std::log(p) - (1 - p) * std::log1p(-p) : 0;
  }
  [[nodiscard]] double Flipped(double error_rate) const {
    return teacher.flip + (1 - 2 * teacher.flip) * error_rate;
  }
};

using LabelModelPointer = std::unique_ptr<const LabelModel>;

// Each is in a file of its own. These are closed forms.
[[nodiscard]] LabelModelPointer ModelOfMixture(LabelParameters parameters);
[[nodiscard]] LabelModelPointer ModelOfClasses(LabelParameters parameters);
[[nodiscard]] LabelModelPointer ModelOfLinear(LabelParameters parameters);
[[nodiscard]] LabelModelPointer ModelOfAbsolute(LabelParameters parameters);
[[nodiscard]] LabelModelPointer ModelOfStraightLink(LabelParameters parameters);

// These serve every other law. Their noise is that of z alone.
[[nodiscard]] LabelModelPointer ModelOfAnyClasses(LabelParameters parameters);
[[nodiscard]] LabelModelPointer ModelOfAnyLink(LabelParameters parameters);

[[nodiscard]] inline LabelModelPointer ClosedFormOf(const Teacher& teacher, double signal,
                                                    double noise) {
  LabelParameters parameters{teacher, signal, LabelNoise(teacher, noise)};
  if (teacher.law.is_mixture()) return ModelOfMixture(std::move(parameters));
  if (teacher.law.classifies()) return ModelOfClasses(std::move(parameters));
  if (teacher.law.is_linear()) return ModelOfLinear(std::move(parameters));
  if (teacher.law.is_absolute()) return ModelOfAbsolute(std::move(parameters));
  return ModelOfStraightLink(std::move(parameters));
}

// For a Bayes-optimal student.
[[nodiscard]] inline LabelModelPointer ModelOf(const Teacher& teacher, double signal,
                                               double noise) {
  const LabelLaw& law = teacher.law;
  if (law.has_closed_posterior()) return ClosedFormOf(teacher, signal, noise);
  return (law.classifies() ? ModelOfAnyClasses
                           : ModelOfAnyLink)({teacher, signal, OutputNoise(teacher, noise)});
}

}  // namespace replicurve
