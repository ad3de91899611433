#include "replicurve/bounds.h"

#include <cmath>
#include <numbers>

#include "base/numbers.h"

namespace replicurve {
namespace {

using std::log;
using std::sqrt;
using std::numbers::e;

// Hoeffding's deviation, when the chance of failure is shared among `ways`.
double Deviation(const Evidence& evidence, double ways) {
  return sqrt((log(ways) - log(evidence.delta)) / (2 * evidence.samples));
}

double PacBayesBudget(const Evidence& evidence, double divergence) {
  const double n = evidence.samples;
  return n >= 8 ? (divergence + log(2 * sqrt(n) / evidence.delta)) / n : kNan;
}

double BernoulliDivergence(double a, double b) {
  return (a > 0 ? a * log(a / b) : 0) + (a < 1 ? (1 - a) * (std::log1p(-a) - std::log1p(-b)) : 0);
}

double Complexity(const Evidence& evidence, const LinearClass& linear) {
  return linear.weight_norm * linear.radius / (linear.margin * sqrt(evidence.samples));
}

}  // namespace

double RealisableClassBound(const Evidence& evidence, double hypotheses) {
  return evidence.training_error == 0 ? (log(hypotheses) - log(evidence.delta)) / evidence.samples
                                      : kNan;
}

double FiniteClassBound(const Evidence& evidence, double hypotheses) {
  return evidence.training_error + Deviation(evidence, 2 * hypotheses);
}

double VcBound(const Evidence& evidence, double dimension, VcForm form) {
  const auto [n, delta, training_error] = evidence;
  if (n < dimension) return kNan;
  const double growth = dimension * log((form == VcForm::kSymmetrised ? 2 : 1) * e * n / dimension);
  if (form == VcForm::kRademacher)
    return training_error + sqrt(2 * growth / n) + Deviation(evidence, 1);
  return training_error + 2 * sqrt(2 * (growth + log(2 / delta)) / n);
}

double RademacherBound(const Evidence& evidence, const LinearClass& linear) {
  return evidence.training_error + 2 * Complexity(evidence, linear) + Deviation(evidence, 1);
}

double EmpiricalRademacherBound(const Evidence& evidence, const LinearClass& linear) {
  return evidence.training_error + 2 * Complexity(evidence, linear) + 3 * Deviation(evidence, 2);
}

double UniformMarginBound(const Evidence& evidence, const LinearClass& linear) {
  const double relative_margin = linear.margin / (linear.weight_norm * linear.radius);
  if (!(relative_margin < 1)) return kNan;
  return evidence.training_error + 4 * Complexity(evidence, linear) +
         sqrt(log(std::log2(2 / relative_margin)) / evidence.samples) + Deviation(evidence, 2);
}

double FatShatteringBound(const Evidence& evidence, double dimension) {
  const auto [n, delta, training_error] = evidence;
  if (dimension < 1 || dimension > 2 * n || delta >= 0.5) return kNan;
  return training_error +
         sqrt(2 / n *
              (dimension * log(34 * e * n / dimension) * std::log2(578 * n) + log(4 / delta)));
}

// Bisection keeps the upper end, so that rounding errs on the safe side.
double KlInverseBound(const Evidence& evidence, double divergence) {
  const double budget = PacBayesBudget(evidence, divergence);
  if (std::isnan(budget)) return kNan;
  double low = evidence.training_error;
  double high = 1;
  for (double middle = (low + high) / 2; low < middle && middle < high; middle = (low + high) / 2)
    (BernoulliDivergence(evidence.training_error, middle) > budget ? high : low) = middle;
  return high;
}

double McAllesterBound(const Evidence& evidence, double divergence) {
  return evidence.training_error + sqrt(PacBayesBudget(evidence, divergence) / 2);
}

}  // namespace replicurve
