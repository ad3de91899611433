#include "validation/train/label_score.h"

#include <algorithm>
#include <cmath>

#include "base/normal_slice.h"
#include "base/numbers.h"
#include "model/labels/odds.h"

namespace replicurve {
namespace {

// On a flat piece of the link, y tells only that z is on that piece. Elsewhere it tells z.
LabelScore CensoredScore(const LabelLaw& law, double y, double omega, double variance) {
  const double deviation = std::sqrt(variance);
  double z = kNan;
  for (const auto& [low, high, offset, slope] : law.pieces()) {
    if (slope != 0) {
      const double root = (y - offset) / slope;
      if (root >= low && root <= high) z = root;
    } else if (y == offset) {
      const auto [share, first, second] =
          NormalSlice((low - omega) / deviation, (high - omega) / deviation);
      if (share > 1e-250)
        return {first / share / deviation, (1 + Square(first / share) - second / share) / variance};
      return {(std::clamp(omega, low, high) - omega) / variance, 1 / variance};
    }
  }
  return {(z - omega) / variance, 1 / variance};
}

LabelScore ClosedFormScore(const Teacher& teacher, const std::vector<NoiseComponent>& noise,
                           double y, double omega, double variance) {
  if (teacher.law.is_absolute()) {
    const double total = variance + noise.front().variance;
    const double sign = std::tanh(y * omega / total);
    return {(y * sign - omega) / total, (1 - y * y * (1 - sign * sign) / total) / total};
  }
  if (teacher.law.censors() && !teacher.law.is_linear())
    return CensoredScore(teacher.law, y, omega, variance + noise.front().variance);
  double likelihood = teacher.flip;
  double first = 0;
  double second = 0;
  double widest = 0;
  for (const NoiseComponent& component : noise) {
    const double total = variance + component.variance;
    const double deviation = std::sqrt(total);
    widest = std::max(widest, total);
    if (teacher.classifies()) {
      const double share = component.share * (1 - 2 * teacher.flip);
      const double slope = share * y * NormalDensity(omega / deviation) / deviation;
      likelihood += share * NormalCdf(y * omega / deviation);
      first += slope;
      second -= slope * omega / total;
    } else {
      const double density = component.share * NormalDensity((y - omega) / deviation) / deviation;
      likelihood += density;
      first += density * (y - omega) / total;
      second += density * (Square(y - omega) / total - 1) / total;
    }
  }
  if (likelihood < 1e-250) return {((teacher.classifies() ? 0 : y) - omega) / widest, 1 / widest};
  return {first / likelihood, Square(first / likelihood) - second / likelihood};
}

// A point x of a mixture has the likelihood sum over the classes y of P(y, label) exp(y w.x), times
// exp(-|w|^2 / 2). The mean over w.x of the first factor depends on its variance only by a
// constant.
LabelScore MixtureScore(const Teacher& teacher, double label, double omega) {
  const double mean_class =
      std::tanh(omega + HalfLogOdds(teacher.balance) - label * HalfLogOdds(teacher.flip));
  return {mean_class, Square(mean_class) - 1};
}

}  // namespace

LabelScorer::LabelScorer(const Problem& problem, double signal, const Eigen::VectorXd& labels)
    : teacher_(problem.teacher),
      noise_((teacher_.law.has_closed_posterior() ? LabelNoise : OutputNoise)(teacher_,
                                                                              problem.noise)) {
  if (teacher_.law.has_closed_posterior()) return;
  const LabelInverse inverse(teacher_, signal, noise_);
  for (const double label : labels) {
    if (!evidence_.contains(label)) evidence_.emplace(label, inverse.Of(label));
  }
}

LabelScore LabelScorer::At(double label, double omega, double variance) const {
  if (teacher_.law.is_mixture()) return MixtureScore(teacher_, label, omega);
  if (evidence_.empty()) return ClosedFormScore(teacher_, noise_, label, omega, variance);
  const LabelEvidence& evidence = evidence_.at(label);
  const auto [likelihood, slope, curvature] = evidence.Smoothed(omega, variance, noise_);
  if (likelihood > (evidence.profile ? 1e-9 * evidence.profile->largest() : 1e-250))
    return {slope / likelihood, Square(slope / likelihood) - curvature / likelihood};

  // The label is all but impossible. It pulls omega to the nearest z that could have given it.
  const double total = variance + noise_.front().variance;
  double nearest = omega;
  if (evidence.profile) {
    const auto [low, high] = evidence.profile->Support();
    nearest = std::clamp(omega, low, std::max(low, high));
  } else if (!evidence.roots.empty()) {
    nearest = std::ranges::min(evidence.roots, {}, [omega](const auto& root) {
                return std::abs(root.z - omega);
              }).z;
  }
  return {(nearest - omega) / total, 1 / total};
}

void DecideClasses(const Problem& problem, double signal, Eigen::VectorXd& outputs,
                   double variance) {
  const Teacher& teacher = problem.teacher;
  if (!problem.bayes() || !teacher.classifies() || teacher.law.has_closed_posterior()) return;
  const std::vector<NoiseComponent> noise = OutputNoise(teacher, problem.noise);
  const Profile positive = ClassProfile(teacher, 1, signal, noise);
  for (double& output : outputs)
    output = 2 * SmoothedOver(positive, output, std::max(variance, 1e-12 * signal), noise)[0] - 1;
}

}  // namespace replicurve
