#include "validation/train/test_set.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/normal.h"
#include "base/numbers.h"
#include "validation/statistics/errors.h"
#include "validation/train/label_score.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::VectorXd;

// Enough that the test set adds little to the scatter between training sets.
Index TestSize(Index training_size) { return std::clamp<Index>(4 * training_size, 4096, 65536); }

struct Averages {
  double error_rate = 0;
  double squared_error = 0;
  double loss = 0;
};

double NoiseVariance(const Problem& problem) {
  if (!problem.teacher.has_variance() && problem.noise > 0) return kInfinity;
  return std::lerp(problem.noise, problem.teacher.outlier_noise, problem.teacher.outliers);
}

// The mean probability that a student gives its own answer.
double Confidence(const Loss& loss, const VectorXd& outputs) {
  if (loss.logit_scale() == 0) return kNan;
  return (1 + (-loss.logit_scale() * outputs.array().abs()).exp()).inverse().mean();
}

// An output of exactly 0 is a guess.
Averages Average(const Problem& problem, const VectorXd& outputs, const Targets& targets) {
  Averages sum;
  const bool classes = problem.teacher.classifies();
  const Loss& loss = problem.loss;
  const bool by_label = loss.by_label();
  for (Index i = 0; i < outputs.size(); ++i) {
    if (!targets.keeps(i)) continue;
    const double y = targets.labels(i);
    const double u = classes ? y * outputs(i) : by_label ? outputs(i) : outputs(i) - y;
    sum.error_rate += u < 0 ? 1 : u == 0 ? 0.5 : 0;
    sum.squared_error += Square(outputs(i) - y);
    sum.loss += by_label ? loss.ValueAt(y, u) : loss(u).value;
  }
  const auto count = static_cast<double>(targets.kept());
  return {classes ? sum.error_rate / count : kNan, sum.squared_error / count, sum.loss / count};
}

// The points are in random order, so any pairs of them estimate the area under the ROC curve.
void MeasureClasses(const VectorXd& outputs, const VectorXd& labels, Quantities<double>& measured) {
  std::array<std::vector<double>, 2> of_class;
  for (Index i = 0; i < outputs.size(); ++i) of_class[labels(i) > 0 ? 1 : 0].push_back(outputs(i));
  const auto& [negative, positive] = of_class;
  if (negative.empty() || positive.empty()) return;
  const auto lead = [](double a, double b) { return ((a > b ? 1 : 0) + (a >= b ? 1 : 0)) / 2.0; };
  double ordered = 0;
  const std::size_t pairs = std::max(positive.size(), negative.size());
  for (std::size_t k = 0, i = 0, j = 0; k < pairs; ++k) {
    ordered += lead(positive[i], negative[j]);
    if (++i == positive.size()) i = 0;
    if (++j == negative.size()) j = 0;
  }
  MeasureRecall(labels.transpose(), outputs.transpose(), measured);
  measured.test_auc = ordered / static_cast<double>(pairs);
}

}  // namespace

TestSet::TestSet(const GaussianFeatures& features, const Sample& sample, double balance,
                 RandomStream& random)
    : teacher_(sample.teacher),
      unlearnable_(features.unlearnable()),
      draws_(TestSize(features.samples()), balance, random),
      along_(random.NormalMatrix(draws_.noise.size(), 1)),
      across_(random.NormalMatrix(draws_.noise.size(), 1)) {}

StudentSummary TestSet::Summarise(const VectorXd& weights, double intercept) const {
  return {weights.dot(teacher_), weights.squaredNorm(), (weights - teacher_).squaredNorm(),
          intercept};
}

Quantities<double> TestSet::Measure(const Problem& problem, const StudentSummary& student) const {
  const auto [m, q, distance, b] = student;
  const Teacher& teacher = problem.teacher;
  const double length = std::sqrt(teacher_.squaredNorm() + unlearnable_);
  const double projection = length > 0 ? m / length : 0;
  // Near the teacher, the distance keeps digits that q - projection^2 loses.
  const double missed = distance + unlearnable_;
  const double aside = std::sqrt(
      std::max(missed < q ? missed - Square(length - projection) : q - Square(projection), 0.0));
  VectorXd outputs = (projection * along_ + aside * across_).array() + b;
  if (teacher.law.is_mixture()) outputs += m * draws_.classes;
  DecideClasses(problem, Square(length), outputs, Square(length) - q);
  const Targets targets{draws_.Labels(problem, length * along_)};
  const Averages sampled = Average(problem, outputs, targets);

  Quantities<double> measured{.test_error_rate = sampled.error_rate,
                              .test_mse = sampled.squared_error,
                              .test_loss = sampled.loss,
                              .intercept = b,
                              .m = m,
                              .q = q,
                              .coefficient_bias = projection / length,
                              .coefficient_variance = Square(aside)};
  if (teacher.classifies()) MeasureClasses(outputs, targets.labels, measured);
  const bool is_sign = teacher.law.thresholds() && teacher.law.noise().empty() &&
                       teacher.noise_law == NoiseLaw::kGaussian;
  const auto flipped = [&](double rate) { return teacher.flip + (1 - 2 * teacher.flip) * rate; };
  if (teacher.law.is_linear()) {
    measured.excess_mse = missed + b * b;
    measured.test_mse = measured.excess_mse + NoiseVariance(problem);
  } else if (is_sign && b == 0 && q > 0) {
    const double cosine = m / std::sqrt(q * (Square(length) + problem.noise));
    measured.test_error_rate = flipped(std::acos(std::clamp(cosine, -1.0, 1.0)) / std::numbers::pi);
  } else if (teacher.law.is_mixture() && q > 0) {
    measured.test_error_rate = flipped(std::lerp(
        NormalCdf((b - m) / std::sqrt(q)), NormalCdf(-(b + m) / std::sqrt(q)), teacher.balance));
  }
  measured.calibration = Confidence(problem.loss, outputs) - (1 - measured.test_error_rate);
  return measured;
}

void MeasureOnTestSet(const Problem& problem, const VectorXd& outputs,
                      const VectorXd& teacher_outputs, const LabelDraws& draws,
                      Quantities<double>& measured) {
  const Targets targets{draws.Labels(problem, teacher_outputs)};
  const double signal = teacher_outputs.array().square().mean();
  VectorXd decisions = outputs;
  DecideClasses(problem, signal, decisions, signal - outputs.array().square().mean());
  const Averages averages = Average(problem, decisions, targets);
  if (problem.teacher.classifies()) MeasureClasses(decisions, targets.labels, measured);
  const auto count = static_cast<double>(outputs.size());
  const VectorXd centred = outputs.array() - (problem.intercept ? measured.intercept : 0);
  measured.test_error_rate = averages.error_rate;
  measured.test_mse = averages.squared_error;
  if (problem.teacher.law.is_linear()) {
    measured.excess_mse = (outputs - teacher_outputs).squaredNorm() / count;
    measured.test_mse = measured.excess_mse + NoiseVariance(problem);
  }
  if (std::isinf(measured.q)) {  // The outputs are only a direction.
    measured.calibration = averages.error_rate;
    return;
  }
  measured.test_loss = averages.loss;
  measured.calibration = Confidence(problem.loss, outputs) - (1 - averages.error_rate);
  measured.m = centred.dot(teacher_outputs) / count;
  measured.q = centred.squaredNorm() / count;
}

double MeanLoss(const Problem& problem, const VectorXd& outputs, const VectorXd& labels) {
  return Average(problem, outputs, {labels}).loss;
}

void MeasureTraining(const Problem& problem, const VectorXd& outputs, const Targets& targets,
                     Quantities<double>& measured) {
  const Averages averages = Average(problem, outputs, targets);
  measured.train_error_rate = averages.error_rate;
  measured.train_mse = averages.squared_error;
  measured.train_loss = averages.loss;
}

}  // namespace replicurve
