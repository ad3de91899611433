#include "replicurve/coverage.h"

#include <cmath>

#include "base/numbers.h"
#include "base/refuse.h"
#include "model/labels/many_classes.h"

// Each function Against... gives the reason why its part of the problem is not covered, or null. In
// a reason, {0} stands for the name of the loss, {1} for the number of levels and {2} for the
// penalty.
namespace replicurve {
namespace {

// The L1 equations sum over every level at each step.
constexpr double kMostLassoLevels = 1e5;
constexpr double kMostPenalisedLevels = 5000;  // A formula needs a quadrature for each.

const char* AgainstSource(const Problem& problem, const Circumstances& given) {
  const LabelLaw& law = problem.teacher.law;
  const bool l1 = !problem.penalty.none();
  if (problem.ensemble > 0 && !given.random_features) return "an ensemble needs random features";
  if (given.random_features && (l1 || problem.shift))
    return "no theory here covers random features with {2} or a covariate shift";
  if (given.random_features && given.kernel && problem.bayes())
    return "no theory here covers the Bayes-optimal student on random features of a kernel";
  if (law.is_mixture() && (given.kernel || given.random_features))
    return "a mixture needs plain features, not a kernel or random features";
  if (l1 && given.kernel) return "{2} needs features of its own, which a kernel lacks";
  if (l1 && given.correlated) return "{2} needs independent features, not a covariance matrix";
  // Any other loss, law or student feels the shape of the teacher's output.
  if (given.non_gaussian_target && (!problem.loss.is_square() || !problem.IsLinearRegression() ||
                                    problem.intercept || problem.bayes())) {
    return "no theory here covers a single-index target, or one with power in degree 0, except for "
           "the square loss on a linear teacher, without --intercept";
  }
  return nullptr;
}

const char* AgainstExtras(const Problem& problem, const Circumstances& given) {
  const int variants = (std::isfinite(problem.time()) ? 1 : 0) + (problem.ensemble > 0 ? 1 : 0) +
                       (problem.shift ? 1 : 0);
  if (variants > 1 || (variants == 1 && !problem.IsRidgeRegression())) {
    return "a training time, an ensemble and a covariate shift are each for plain ridge "
           "regression, "
           "and not together";
  }
  if ((problem.ridge < 0 || problem.negative_ridge) &&
      (!problem.IsRidgeRegression() || std::isfinite(problem.time()) || given.perturbed))
    return "a negative ridge is for plain ridge regression, with no time, input noise or dropout";
  if (problem.ridge < 0 && !problem.negative_ridge) return "a ridge below 0 needs --negative-ridge";
  if (given.by_mode && !problem.IsRidgeRegression())
    return "errors by mode are for plain ridge regression only";
  if (given.perturbed &&
      (!problem.loss.is_square() || problem.bayes() || !problem.selection.none()))
    return "input noise or dropout is a ridge only for the square loss, on unweighted samples";
  if (given.perturbed && given.simulated && (!problem.penalty.none() || problem.temperature() > 0))
    return "input noise and dropout are simulated only without {2} or a temperature";
  if (given.simulated && (given.kernel || given.random_features) &&
      (problem.temperature() > 0 || problem.shift))
    return "on real kernels and random features, no simulation here has a temperature or a shift";
  if (given.simulated && given.kernel && problem.bayes())
    return "on real kernels, no simulation here has message passing";
  return nullptr;
}

const char* AgainstTeacher(const Spectrum& spectrum, const Problem& problem) {
  const Teacher& teacher = problem.teacher;
  const LabelLaw& law = teacher.law;
  if (problem.samples == 0)
    return "the number of samples must be positive, except for plain ridge regression";
  if (teacher.flip > 0 && !law.classifies())
    return "flipped labels need a teacher of classes: sign or logit";
  if (teacher.outliers > 0 && !law.is_linear()) return "outliers need the linear teacher";
  if (teacher.balance != 0.5 && !law.is_mixture()) return "a balance needs a mixture";
  if (law.is_mixture() && problem.noise > 0)
    return "a mixture has no label noise; flip its labels instead";
  if (teacher.prior == Prior::kNone && teacher.density != 1) return "a density needs a prior";
  if (teacher.prior != Prior::kNone && (spectrum.level_count() != 1 || spectrum.signal() == 0))
    return "a prior on the teacher's weights needs isotropic features, and a signal";
  if (spectrum.signal() + problem.noise + teacher.outliers * teacher.outlier_noise == 0 &&
      ((law.thresholds() && law.noise().empty()) || law.has_link())) {
    return "with no signal and no noise there are no labels to learn";
  }
  return nullptr;
}

const char* AgainstNoiseLaw(const Problem& problem) {
  const Teacher& teacher = problem.teacher;
  if (teacher.noise_law == NoiseLaw::kGaussian) return nullptr;
  if (teacher.outliers > 0) return "outliers are a law of the noise, and combine with no other";
  if (teacher.classifies()) return nullptr;
  if (problem.bayes() && !teacher.law.is_linear())
    return "with this law of noise, the Bayes-optimal student needs classes or linear labels";
  if (problem.bayes()) return nullptr;
  const double growth = problem.loss.by_label() ? 1 : problem.loss.growth();
  if (std::isinf(growth)) return "the {0} loss grows too fast for the tails of this noise";
  if (teacher.noise_law == NoiseLaw::kLaplace) return nullptr;
  if (!teacher.law.is_linear() || problem.loss.by_label())
    return "Student's t needs classes, or linear labels and a loss of the residual y - f";
  if (teacher.noise_dof <= 2 * std::min(growth - 1, 1.0) && problem.noise > 0)
    return "under so heavy a tail the {0} loss gives weights of infinite variance; try --loss "
           "huber";
  // The mixture's last Gaussian makes up the first or the second moment of all the wider ones.
  if (growth != 1 && growth != 2 && teacher.noise_dof < 1.9 * growth)
    return "under Student's t, a loss that grows as |y - f|^k needs k = 1, k = 2, or at least 1.9 "
           "k degrees of freedom";
  return nullptr;
}

const char* AgainstSelection(const Problem& problem) {
  const Selection& selection = problem.selection;
  if (problem.bayes() && !selection.none())
    return "the Bayes-optimal student takes no weights, and no theory here covers it on kept "
           "samples";
  if (problem.teacher.law.is_mixture() && selection.uses_output())
    return "a mixture has no teacher's output z: its samples are weighted and kept by y alone";
  if (problem.temperature() > 0 && problem.ridge == 0 && problem.loss.convex() &&
      (selection.weight() != nullptr ||
       (problem.teacher.classifies() ? problem.loss.OnMargins() : problem.loss).by_label()))
    return "at a temperature, weights or a loss that differs between labels need a positive ridge";
  return nullptr;
}

const char* AgainstBayes(const Spectrum& spectrum, const Problem& problem) {
  const LabelLaw& law = problem.teacher.law;
  if (problem.ridge > 0 || !problem.penalty.none() || problem.intercept ||
      !problem.loss.is_square())
    return "the Bayes-optimal student takes no loss, ridge, L1 penalty or intercept";
  if (!law.classifies() && !law.is_invertible())
    return "the Bayes-optimal student needs real labels of the form a(z) + b(z) e with b either "
           "never or always 0, or counts; a curved link must be a formula";
  if (spectrum.signal() == spectrum.unlearnable())
    return "the Bayes-optimal student needs a teacher with learnable power";
  return nullptr;
}

const char* AgainstLoss(const Problem& problem, const Circumstances& given) {
  const bool typed_for_classes = problem.loss.formula() != nullptr && problem.teacher.classifies();
  const Loss loss = typed_for_classes ? problem.loss.OnMargins() : problem.loss;
  if (loss.by_label()) return nullptr;
  const bool on_margins = loss.argument() == Loss::Argument::kMargin;
  if (on_margins && !problem.teacher.classifies())
    return "the {0} loss needs a teacher of classes (sign, logit or a mixture), not of real labels";
  if (!on_margins && !loss.even() && problem.teacher.classifies())
    return "the {0} loss is not even, so it needs a teacher of real labels";
  if (!loss.convex() && (problem.temperature() == 0 || problem.intercept))
    return "the {0} loss is not convex: it is for a Gibbs student, with a temperature and no "
           "intercept";
  if (!loss.convex() && given.simulated &&
      !(loss.piecewise_constant() && loss.pieces().size() == 2 && loss.pieces()[1].start == 0))
    return "no sampler here covers the {0} loss: it is neither convex nor one step at 0";
  const auto [low, high] = loss.minimisers();
  if (on_margins && loss.convex() && low <= 0 && problem.temperature() == 0)
    return "the {0} loss is least at a margin of 0 or below, so its student learns nothing";
  if (problem.ridge == 0 && problem.penalty.none() && low != high &&
      !(low > 0 && high == kInfinity))
    return "no theory here covers the {0} loss at ridge 0, since it is least on an interval";
  return nullptr;
}

const char* AgainstPenalty(const Spectrum& spectrum, const Problem& problem) {
  const bool l1 = !problem.penalty.none();
  if (l1 && problem.loss.is_softmax())
    return "the softmax loss takes a ridge only; on two classes, --loss logistic takes {2}";
  if (l1 && problem.temperature() > 0) return "no theory here covers {2} at a temperature";
  if (l1 && spectrum.level_count() > kMostLassoLevels)
    return "an L1 penalty needs a spectrum of at most 100000 levels, not {1}";
  if (l1 && problem.penalty.shape && spectrum.level_count() > kMostPenalisedLevels)
    return "a penalty formula needs a spectrum of at most 5000 levels, not {1}";
  const Teacher& teacher = problem.teacher;
  const bool balanced = (teacher.law.thresholds() || teacher.law.is_mixture()) &&
                        teacher.balance == 0.5 && problem.selection.none();
  if (std::isinf(problem.ridge) && problem.intercept && teacher.classifies() && !balanced)
    return "no theory here covers an infinite ridge with the intercept of unbalanced classes";
  return nullptr;
}

const char* AgainstSgd(const Problem& problem, const Circumstances& given) {
  Problem minimised = problem;
  minimised.student = Minimiser{};
  if (!minimised.IsRidgeRegression() || problem.ensemble > 0 || problem.shift || given.perturbed ||
      given.by_mode) {
    return "SGD is for the square loss on a linear teacher with Gaussian noise, and combines with "
           "nothing but a ridge";
  }
  if (problem.ridge < 0 || problem.negative_ridge || std::isinf(problem.ridge))
    return "SGD needs a finite ridge of at least 0";
  if (problem.samples == 0) return "SGD needs samples: infinitely many for one pass";
  if (std::isinf(problem.sgd()->steps) && problem.sgd()->average > 1)
    return "an average of iterates needs a finite number of steps";
  return nullptr;
}

void CheckRange(std::string_view name, double value, double least, double most) {
  if (!(value >= least && value <= most))
    Refuse("{} must be from {:g} to {:g}, not {}", name, least, most, value);
}

}  // namespace

Coverage Covers(const Spectrum& spectrum, const Problem& problem,
                const Circumstances& circumstances) {
  Circumstances given = circumstances;
  given.random_features = given.random_features || spectrum.level_count() == 0;
  if (problem.teacher.law.many_classes() != nullptr) {
    const std::string against = AgainstManyClasses(spectrum, problem, given);
    return {against.empty() ? Theory::kSaddlePoint : Theory::kNone, against};
  }
  if (problem.sgd() != nullptr) {
    const char* against = AgainstSgd(problem, given);
    return against != nullptr ? Coverage{.reason = against} : Coverage{Theory::kSgd};
  }
  const char* reason = AgainstExtras(problem, given);
  if (reason == nullptr) reason = AgainstSource(problem, given);
  if (reason == nullptr && problem.IsRidgeRegression())
    return {std::isfinite(problem.time()) ? Theory::kGradientFlow : Theory::kRidgeRegression};
  if (reason == nullptr) reason = AgainstTeacher(spectrum, problem);
  if (reason == nullptr) reason = AgainstNoiseLaw(problem);
  if (reason == nullptr) reason = AgainstSelection(problem);
  if (reason == nullptr)
    reason = problem.bayes() ? AgainstBayes(spectrum, problem) : AgainstLoss(problem, given);
  if (reason == nullptr) reason = AgainstPenalty(spectrum, problem);
  if (reason == nullptr) return {problem.bayes() ? Theory::kBayes : Theory::kSaddlePoint};
  return {.reason = fmt::format(fmt::runtime(reason), problem.loss.name(), spectrum.level_count(),
                                problem.penalty.shape ? "a penalty formula" : "an L1 penalty")};
}

Theory Check(const Spectrum& spectrum, const Problem& problem, const Circumstances& circumstances) {
  constexpr double kLargest = Spectrum::kLargestTotal;
  CheckRange("the number of samples", problem.samples, 0, kInfinity);
  CheckRange("the ridge", problem.ridge, -kLargest, kInfinity);
  CheckRange("the noise variance", problem.noise, 0, kLargest);
  CheckRange("the L1 penalty", problem.penalty.l1, 0, kLargest);
  CheckRange("the time", problem.time(), 0, kInfinity);
  CheckRange("the size of the ensemble", problem.ensemble, 0, kInfinity);
  CheckRange("the temperature", problem.temperature(), 0, kLargest);
  CheckRange("the share of flipped labels", problem.teacher.flip, 0, 0.5);
  CheckRange("the share of outliers", problem.teacher.outliers, 0, 1);
  CheckRange("the outliers' variance", problem.teacher.outlier_noise, 0, kLargest);
  CheckRange("the balance", problem.teacher.balance, 1e-6, 1 - 1e-6);
  CheckRange("the density", problem.teacher.density, 1e-9, 1);
  CheckRange("the noise's degrees of freedom", problem.teacher.noise_dof, 0.5, 1e6);
  if (const Sgd* sgd = problem.sgd()) {
    CheckRange("the step size", sgd->step_size, 0, kLargest);
    CheckRange("the number of steps", sgd->steps, 0, kInfinity);
    CheckRange("the batch size", sgd->batch, 1, kLargest);
    CheckRange("the momentum", sgd->momentum, 0, 0.9999);
    CheckRange("the number of iterates averaged", sgd->average, 1, kInfinity);
  }
  const Coverage coverage = Covers(spectrum, problem, circumstances);
  if (coverage.theory == Theory::kNone) throw InputError(coverage.reason);
  return coverage.theory;
}

}  // namespace replicurve
