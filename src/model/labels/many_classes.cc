#include "model/labels/many_classes.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "base/refuse.h"
#include "model/labels/definition.h"
#include "model/labels/list.h"

namespace replicurve {
namespace {

bool IsLogistic(const Loss& loss) { return loss.name() == Loss::Logistic().name(); }

const char* AgainstStudentOfClasses(const Problem& problem, const Circumstances& given) {
  const Loss& loss = problem.loss;
  if (!std::holds_alternative<Minimiser>(problem.student))
    return "a student of many classes takes the minimum: no temperature, time, SGD or --bayes";
  if (!loss.is_square() && !loss.is_softmax() && !IsLogistic(loss))
    return "many classes take the softmax (or logistic) loss or the square loss";
  if (!problem.penalty.none()) return "many classes take a ridge, and no other penalty";
  if (problem.ridge < 0 || problem.negative_ridge) return "many classes take no negative ridge";
  if (!problem.selection.none()) return "many classes take no weights or selection of samples";
  if (problem.ensemble > 0 || problem.shift || given.perturbed || given.by_mode)
    return "many classes take no ensemble, shift, input noise, dropout or errors by mode";
  if (problem.samples == 0 || std::isinf(problem.samples))
    return "many classes need a positive, finite number of samples";
  return nullptr;
}

const char* AgainstLabelsOfClasses(const Spectrum& spectrum, const Problem& problem) {
  const Teacher& teacher = problem.teacher;
  const ManyClasses& classes = *teacher.law.many_classes();
  if (teacher != Teacher{.law = teacher.law})
    return "many classes take no flips, outliers, balance or prior, and only Gaussian noise";
  if (classes.is_mixture() && problem.noise > 0) return "a mixture has no label noise";
  if (!classes.is_mixture() && !classes.shares.empty())
    return "unequal shares need a mixture: the argmax teacher's classes are equally likely";
  if (!classes.is_mixture() && spectrum.signal() + problem.noise == 0)
    return "with no signal and no noise there are no labels to learn";
  if (classes.is_mixture() && spectrum.unlearnable() > 0)
    return "a mixture's means must lie on positive eigenvalues";
  return nullptr;
}

// Each level holds an equal part of every class's mean or teacher, in orthogonal directions.
std::string AgainstFeaturesOfClasses(const Spectrum& spectrum, const ManyClasses& classes,
                                     const Circumstances& given) {
  constexpr double kMostLevels = 1e6;
  if (given.kernel || given.random_features)
    return "many classes need plain features, not a kernel or random features";
  const int needed = classes.count - (classes.is_mixture() ? 1 : 0);
  if (spectrum.level_count() > kMostLevels)
    return "many classes need a finite spectrum, of at most a million levels, each with a mode for "
           "every class; a power law has one mode in each";
  for (const Level& level : spectrum.Levels(static_cast<std::size_t>(kMostLevels))) {
    if (level.power == 0 || level.eigenvalue == 0 || level.multiplicity >= needed) continue;
    return fmt::format(
        "{} classes need at least {} modes in each level that has power, and the level of "
        "eigenvalue {:g} has {:g}; use --isotropic, or a spectrum with multiplicities",
        classes.count, needed, level.eigenvalue, level.multiplicity);
  }
  return {};
}

}  // namespace

LabelLaw LabelLaw::Many(ManyClasses classes) {
  constexpr double kLeastShare = 1e-6;
  if (classes.count < 2) Refuse("there must be at least two classes, not {}", classes.count);
  if (std::vector<double>& shares = classes.shares; !shares.empty()) {
    if (std::ssize(shares) != classes.count)
      Refuse("{} classes need {} shares, not {}", classes.count, classes.count, shares.size());
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    if (!(std::abs(total - 1) < 0.0101)) Refuse("the shares must sum to 1, not {:g}", total);
    if (const double least = std::ranges::min(shares); least < kLeastShare)
      Refuse("each class needs a share of at least {:g}, not {:g}", kLeastShare, least);
    for (double& share : shares) share /= total;
    if (std::ranges::adjacent_find(shares, std::not_equal_to()) == shares.end()) shares.clear();
  }
  return LabelLaw({.many_classes = std::move(classes)});
}

LabelLaw ArgmaxLabels() { return LabelLaw::Many({.kind = ManyClasses::Kind::kArgmax}); }

std::string AgainstManyClasses(const Spectrum& spectrum, const Problem& problem,
                               const Circumstances& given) {
  const ManyClasses& classes = *problem.teacher.law.many_classes();
  if (classes.count > kMostClasses)
    return fmt::format("there can be at most {} classes, not {}", kMostClasses, classes.count);
  if (const char* reason = AgainstStudentOfClasses(problem, given)) return reason;
  if (const char* reason = AgainstLabelsOfClasses(spectrum, problem)) return reason;
  if (!classes.shares.empty() && !problem.loss.is_square() && classes.count > kMostUnequalClasses) {
    return fmt::format("with unequal shares the softmax loss takes at most {} classes, not {}",
                       kMostUnequalClasses, classes.count);
  }
  return AgainstFeaturesOfClasses(spectrum, classes, given);
}

// Each class against those before it.
Eigen::MatrixXd HelmertBasis(Eigen::Index classes) {
  Eigen::MatrixXd basis = Eigen::MatrixXd::Zero(classes, classes - 1);
  for (Eigen::Index k = 1; k < classes; ++k) {
    basis.col(k - 1).head(k).setConstant(-1);
    basis(k, k - 1) = static_cast<double>(k);
  }
  basis.colwise().normalize();
  return basis;
}

Eigen::MatrixXd LeadsOf(Eigen::Index label, Eigen::Index classes) {
  Eigen::MatrixXd leads = Eigen::MatrixXd::Zero(classes - 1, classes);
  leads.col(label).setOnes();
  for (Eigen::Index k = 0; k + 1 < classes; ++k) leads(k, k < label ? k : k + 1) = -1;
  return leads;
}

double RidgeOnEachOutput(const Problem& problem) {
  const bool one_output =
      problem.teacher.law.many_classes()->count == 2 && IsLogistic(problem.loss);
  return (one_output ? 2 : 1) * problem.ridge;
}

}  // namespace replicurve
