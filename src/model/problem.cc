#include "replicurve/problem.h"

#include <cmath>

#include "base/numbers.h"
#include "base/refuse.h"

namespace replicurve {
namespace {

// The L1 equations sum over every level at each step.
constexpr double kMostLassoLevels = 1e5;

void CheckRange(std::string_view name, double value, double least, double most) {
  if (!(value >= least && value <= most))
    Refuse("{} must be from {:g} to {:g}, not {}", name, least, most, value);
}

void CheckValues(const Problem& problem) {
  constexpr double kLargest = Spectrum::kLargestTotal;
  CheckRange("the number of samples", problem.samples, 0, kLargest);
  CheckRange("the ridge", problem.ridge, 0, kInfinity);
  CheckRange("the noise variance", problem.noise, 0, kLargest);
  CheckRange("the L1 penalty", problem.l1, 0, kLargest);
  CheckRange("the time", problem.time, 0, kInfinity);
  CheckRange("the size of the ensemble", problem.ensemble, 0, kInfinity);
  CheckRange("the temperature", problem.temperature, 0, kLargest);
  CheckRange("the share of flipped labels", problem.teacher.flip, 0, 0.5);
  CheckRange("the share of outliers", problem.teacher.outliers, 0, 1);
  CheckRange("the outliers' variance", problem.teacher.outlier_noise, 0, kLargest);
  CheckRange("the balance", problem.teacher.balance, 1e-6, 1 - 1e-6);
  CheckRange("the density", problem.teacher.density, 1e-9, 1);
}

void CheckTeacher(const Spectrum& spectrum, const Problem& problem) {
  const Teacher& teacher = problem.teacher;
  const bool mixture = teacher.link == Link::kMixture;
  if (teacher.flip > 0 && !teacher.classifies())
    Refuse("flipped labels need a teacher of classes: sign or logit");
  if (teacher.outliers > 0 && teacher.link != Link::kLinear)
    Refuse("outliers need the linear teacher");
  if (teacher.balance != 0.5 && !mixture) Refuse("a balance needs a mixture");
  if (mixture && problem.noise > 0) Refuse("a mixture has no label noise; flip its labels instead");
  if (teacher.prior == Prior::kNone && teacher.density != 1) Refuse("a density needs a prior");
  if (teacher.prior != Prior::kNone && (spectrum.level_count() != 1 || spectrum.signal() == 0)) {
    Refuse("a prior on the teacher's weights needs isotropic features, and a signal");
  }
  if (spectrum.signal() + problem.noise + teacher.outliers * teacher.outlier_noise == 0 &&
      teacher.link != Link::kLogit && !mixture) {
    Refuse("with no signal and no noise there are no labels to learn");
  }
}

void CheckBayes(const Spectrum& spectrum, const Problem& problem) {
  if (problem.ridge > 0 || problem.l1 > 0 || problem.temperature > 0 || problem.intercept ||
      !problem.loss.is_square()) {
    Refuse("the Bayes-optimal student takes no loss, ridge, L1 penalty, temperature or intercept");
  }
  if (problem.teacher.link == Link::kMixture)
    Refuse("no theory here covers the Bayes-optimal student on a mixture");
  if (spectrum.signal() == spectrum.unlearnable())
    Refuse("the Bayes-optimal student needs a teacher with learnable power");
}

void CheckLoss(const Problem& problem) {
  const Loss& loss = problem.loss;
  const bool on_margins = loss.argument() == Loss::Argument::kMargin;
  if (on_margins && !problem.teacher.classifies()) {
    Refuse("the {} loss needs a teacher of classes (sign, logit or a mixture), not of real labels",
           loss.name());
  }
  if (!on_margins && !loss.even() && problem.teacher.classifies()) {
    Refuse("the {} loss is not even, so it needs a teacher of real labels", loss.name());
  }
  if (!loss.convex() && (problem.temperature == 0 || problem.intercept)) {
    Refuse(
        "the {} loss is not convex: it is for a Gibbs student, with a temperature and no intercept",
        loss.name());
  }
  const auto [low, high] = loss.minimisers();
  if (problem.ridge == 0 && problem.l1 == 0 && low != high && !(low > 0 && high == kInfinity)) {
    Refuse("no theory here covers the {} loss at ridge 0, since it is least on an interval",
           loss.name());
  }
}

void CheckPenalty(const Spectrum& spectrum, const Problem& problem) {
  if (problem.temperature > 0 && problem.l1 > 0)
    Refuse("no theory here covers an L1 penalty at a temperature");
  if (problem.l1 > 0 && spectrum.level_count() > kMostLassoLevels) {
    Refuse("an L1 penalty needs a spectrum of at most {} levels, not {}", kMostLassoLevels,
           spectrum.level_count());
  }
  if (std::isinf(problem.ridge) && problem.intercept && problem.teacher.balance != 0.5) {
    Refuse("no theory here covers an infinite ridge with the intercept of unbalanced classes");
  }
}

void CheckVariants(const Spectrum& spectrum, const Problem& problem) {
  const int variants = (std::isfinite(problem.time) ? 1 : 0) + (problem.ensemble > 0 ? 1 : 0) +
                       (problem.shift ? 1 : 0);
  if (variants > (problem.IsRidgeRegression() ? 1 : 0)) {
    Refuse(
        "a training time, an ensemble and a covariate shift are each for plain ridge regression, "
        "and not together");
  }
  const bool random_features = spectrum.level_count() == 0;
  if (problem.ensemble > 0 && !random_features) Refuse("an ensemble needs random features");
  if (random_features && (problem.l1 > 0 || problem.bayes || problem.shift)) {
    Refuse(
        "no theory here covers random features with an L1 penalty, the Bayes-optimal student or a "
        "covariate shift");
  }
}

}  // namespace

bool Problem::IsRidgeRegression() const {
  return loss.is_square() && teacher == Teacher() && l1 == 0 && temperature == 0 && !intercept &&
         !bayes;
}

void Check(const Spectrum& spectrum, const Problem& problem) {
  CheckValues(problem);
  CheckVariants(spectrum, problem);
  if (problem.IsRidgeRegression()) return;
  if (problem.samples == 0)
    Refuse("the number of samples must be positive, except for plain ridge regression");
  CheckTeacher(spectrum, problem);
  if (problem.bayes) {
    CheckBayes(spectrum, problem);
  } else {
    CheckLoss(problem);
    CheckPenalty(spectrum, problem);
  }
}

}  // namespace replicurve
