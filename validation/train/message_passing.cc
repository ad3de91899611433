#include "validation/train/message_passing.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "model/labels/odds.h"
#include "validation/train/label_score.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::VectorXd;

constexpr int kMostSteps = 3000;
constexpr double kTolerance = 1e-7;

struct Belief {
  double mean;
  double variance;
};

// The posterior of a weight w of this prior variance, given the factor
// exp(field w - precision w^2 / 2).
Belief Denoise(const Teacher& teacher, double prior_variance, double field, double precision) {
  const double size = prior_variance / teacher.density;  // The variance where it is not zero.
  Belief nonzero{};
  double log_evidence = 0;
  if (teacher.prior == Prior::kBinary) {
    const double pull = std::abs(field) * std::sqrt(size);
    nonzero = {std::sqrt(size) * std::tanh(field * std::sqrt(size)),
               size / Square(std::cosh(pull))};
    log_evidence = pull + std::log((1 + std::exp(-2 * pull)) / 2) - precision * size / 2;
  } else {
    nonzero.variance = size / (1 + precision * size);
    nonzero.mean = field * nonzero.variance;
    log_evidence = (field * nonzero.mean - std::log1p(precision * size)) / 2;
  }
  if (teacher.density == 1) return nonzero;
  const double share = 1 / (1 + (1 / teacher.density - 1) * std::exp(-log_evidence));
  return {share * nonzero.mean, share * (nonzero.variance + (1 - share) * Square(nonzero.mean))};
}

// Returns the estimate, if it settles. `damping` is the weight of the past in each update.
std::optional<VectorXd> Iterate(const Problem& problem, const BayesData& data,
                                const LabelScorer& scorer, VectorXd mean, double damping,
                                const StopPoint& stop_point) {
  const auto& [inputs, labels, deviations, unlearnable] = data;
  const VectorXd prior_variances = deviations.cwiseAbs2();
  const bool mixture = problem.teacher.law.is_mixture();
  const double own_precision = mixture ? static_cast<double>(labels.size()) : 0;
  const double signal = prior_variances.sum();
  // Binary weights are certain, and stop pulling on the estimate, well before they stop moving.
  const double certain = problem.teacher.prior == Prior::kBinary ? 1e-3 * prior_variances(0) : 0;
  // A likelihood that is not log-concave may give a negative precision, but the posterior must
  // exist.
  const double least_precision = -problem.teacher.density / prior_variances.maxCoeff() / 2;
  double variance = signal;
  double moved = 0;
  double precision = 0;
  VectorXd centre = mean;
  VectorXd scores = VectorXd::Zero(labels.size());
  for (int step = 0; step < kMostSteps; ++step) {
    stop_point();
    const double past = step == 0 ? 0 : damping;
    const VectorXd omega = inputs.transpose() * mean - variance * scores;  // Onsager's correction.
    // Without noise the variance can collapse ahead of the error, which is at least the last move.
    const double doubt = std::max(variance, moved) + unlearnable;
    precision *= past;
    for (Index i = 0; i < labels.size(); ++i) {
      const LabelScore score = scorer.At(labels(i), omega(i), doubt);
      scores(i) = std::lerp(score.slope, scores(i), past);
      precision += (1 - past) * score.curvature;
    }
    centre = past * centre + (1 - past) * mean;
    const VectorXd fields = inputs * scores + precision * centre;
    moved = 0;
    variance = 0;
    for (Index k = 0; k < mean.size(); ++k) {
      const Belief belief = Denoise(problem.teacher, prior_variances(k), fields(k),
                                    std::max(precision + own_precision, least_precision));
      moved += Square(belief.mean - mean(k));
      mean(k) = belief.mean;
      variance += belief.variance;
    }
    if (!(mean.squaredNorm() < 1e4 * signal)) return {};
    if (std::max(variance, moved) <= certain ||
        (step > 0 && moved <= Square(kTolerance * (1 - damping)) * signal))
      return mean;
  }
  return {};
}

}  // namespace

bool HidesSign(const Teacher& teacher) {
  return teacher.law.even() ||
         (teacher.law.is_mixture() && teacher.flip == 0.5 && teacher.balance == 0.5);
}

std::optional<VectorXd> PosteriorMean(const Problem& problem, const BayesData& data,
                                      RandomStream& random, const StopPoint& stop_point) {
  VectorXd start = VectorXd::Zero(data.deviations.size());
  if (HidesSign(problem.teacher))  // Then zero is a fixed point.
    start = data.deviations.unaryExpr([&](double size) { return 1e-2 * size * random.Normal(); });
  const LabelScorer scorer(problem, data.deviations.squaredNorm() + data.unlearnable, data.labels);
  std::optional<VectorXd> mean;
  for (const double damping : {0.2, 0.7}) {
    if (!mean) mean = Iterate(problem, data, scorer, start, damping, stop_point);
  }
  return mean;
}

Quantities<double> OfBayesStudent(const Teacher& teacher, const Quantities<double>& measured) {
  // For any other link, the best prediction is not linear in the weights.
  const bool posterior_mean_predicts = teacher.classifies() || teacher.law.is_linear();
  return {.test_error_rate = measured.test_error_rate,
          .test_mse = posterior_mean_predicts ? measured.test_mse : kNan,
          .test_auc = measured.test_auc,
          .test_sensitivity = measured.test_sensitivity,
          .test_specificity = measured.test_specificity,
          .excess_mse = measured.excess_mse,
          .m = measured.m,
          .q = measured.q,
          .mmse = measured.mmse,
          .uninformed_error_rate = measured.test_error_rate,
          .uninformed_mmse = measured.mmse};
}

Outcome PassMessages(const Problem& problem, const VectorXd& labels,
                     const GaussianFeatures& features, const Sample& sample,
                     const TestSet& test_set, RandomStream& random, const StopPoint& stop_point) {
  std::optional<VectorXd> mean = PosteriorMean(
      problem,
      {sample.inputs.leftCols(labels.size()), labels, features.teacher(), features.unlearnable()},
      random, stop_point);
  if (!mean) return {};
  if (HidesSign(problem.teacher) && mean->dot(sample.teacher) < 0) *mean = -*mean;

  const StudentSummary student = test_set.Summarise(*mean, HalfLogOdds(problem.teacher.balance));
  Quantities<double> measured = test_set.Measure(problem, student);
  measured.mmse = student.distance + features.unlearnable();
  return OfBayesStudent(problem.teacher, measured);
}

}  // namespace replicurve
