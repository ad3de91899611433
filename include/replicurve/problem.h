#pragma once

#include <limits>
#include <memory>

#include "replicurve/loss.h"
#include "replicurve/spectrum.h"

namespace replicurve {

class CovariateShift;

// How labels come about. With z the teacher's output plus the label noise:
enum class Link {
  kLinear,  // y = z
  kAbs,     // y = |z|
  kSign,    // y = sign z
  kLogit,   // y = +1 with probability 1 / (1 + exp(-z)), otherwise -1
  kMixture  // y is drawn first, and x = y mu + Gaussian features; see Spectrum::ClassMean.
};

// The law of the teacher's non-zero weights, on isotropic features.
enum class Prior {
  kNone,  // The weights are fixed, and equal within a level.
  kGaussian,
  kBinary,
};

struct Teacher {
  Link link = Link::kLinear;
  double flip = 0;      // The share of class labels that are flipped, at most 1/2.
  double outliers = 0;  // The share of linear labels whose noise variance is outlier_noise.
  double outlier_noise = 0;
  double balance = 0.5;  // The share of y = +1 in a mixture.
  Prior prior = Prior::kNone;
  double density = 1;  // The share of non-zero weights under that prior.

  [[nodiscard]] bool classifies() const { return link != Link::kLinear && link != Link::kAbs; }
  bool operator==(const Teacher&) const = default;
};

// One learning task on given features. The student's objective is
//
//   sum_i loss(y_i, w.x_i + b) + (ridge / 2) |w|^2 + l1 |w|_1.
//
// It takes the minimum, or at a temperature T a draw with the weight exp(-objective / T).
struct Problem {
  double samples = 0;
  double ridge = 0;  // 0 is the limit from above: minimum norm, or maximum margin.
  double noise = 0;  // The variance of Gaussian noise before the link.
  Teacher teacher;
  Loss loss = Loss::Square();
  double l1 = 0;  // Takes the spectrum's modes to be the features themselves.
  double temperature = 0;
  bool intercept = false;  // Unpenalised; otherwise b = 0.
  bool bayes = false;      // The Bayes-optimal student, which has no objective.

  // These are for ridge regression. Gradient flow on the objective over the number of samples
  // starts at w = 0 and stops at `time`. An ensemble averages students that share their data but
  // not their random features; 0 asks for no ensemble, and so for no split of the variance.
  double time = std::numeric_limits<double>::infinity();
  double ensemble = 0;
  std::shared_ptr<const CovariateShift> shift;

  // The square loss on a fixed linear teacher and nothing more, which has a closed form.
  [[nodiscard]] bool IsRidgeRegression() const;
};

// Throws InputError for a value out of range, or a combination that no theory here covers.
void Check(const Spectrum& spectrum, const Problem& problem);

}  // namespace replicurve
