#include "theory/replica/classes/symmetric_equations.h"

#include <cmath>
#include <utility>

#include "base/gsl.h"
#include "base/numbers.h"

namespace replicurve {
namespace {

constexpr int kMostClassesOnGrid = 5;

// Means over the training points, for each of the K - 1 directions.
struct SymmetricResponse {
  double shrinkage = 0;  // -div R
  double squared = 0;    // |R|^2
  double signal = 0;     // R . z
  double loss = 0;       // Of all directions together.
};

SymmetricResponse RespondSymmetrically(SymmetricNodes& nodes, int classes, SymmetricFields fields,
                                       double v, const SoftmaxTask& task, int level) {
  const bool widest_margin = task.widest_margin;
  const double by_stein = ShareByStein(task, fields.scatter);
  SymmetricResponse sums;
  nodes.ForEach(fields, task.RangeAt(v), level, [&](const ClassNode& node) {
    const auto [displacement, shrinkage, loss] =
        widest_margin ? SymmetricProximal{DisplacementToMargin(node.omega, 1)}
                      : SoftmaxProximal(node.omega, v);
    const double weight = node.weight / (classes - 1);
    sums.shrinkage += weight * ((1 - by_stein) * shrinkage -
                                by_stein * (displacement * node.xi).sum() / fields.scatter);
    sums.squared += weight * displacement.square().sum();
    sums.signal += weight * (displacement * node.z).sum();
    sums.loss += node.weight * loss;
  });
  return sums;
}

}  // namespace

double ShareByStein(const SoftmaxTask& task, double scatter) {
  return task.widest_margin ? 1 : 1 / (1 + Square(Square(1.5 / scatter)));
}

SymmetricEquations::SymmetricEquations(Spectrum spectrum, ManyClasses classes, double noise)
    : spectrum_(std::move(spectrum)),
      classes_(std::move(classes)),
      noise_(noise),
      nodes_(classes_.count <= kMostClassesOnGrid ? GridOfLeads(classes_) : SobolFields(classes_)) {
}

SymmetricEvaluation SymmetricEquations::Evaluate(const SoftmaxTask& task,
                                                 const SymmetricUnknowns& unknowns, int level) {
  SymmetricEvaluation result{.residuals = Eigen::Vector3d::Constant(kNan),
                             .next = SymmetricUnknowns::Constant(kNan)};
  if (!(unknowns.array().abs() < Eigen::Array3d(700, 30, 300)).all()) return result;
  const double v = result.v = std::exp(unknowns(0));
  const double scatter = std::exp(unknowns(2) / 2);
  const double signal = scatter * std::sinh(unknowns(1));
  result.fields = {signal, scatter};
  const SymmetricResponse response =
      RespondSymmetrically(*nodes_, classes_.count, result.fields, v, task, level);
  const double dimension = task.samples * response.shrinkage;  // v v^
  result.t = task.ridge * v / dimension;
  if (!(dimension > 0 && std::isfinite(result.t))) return result;
  result.train_loss = response.loss;

  const bool mixture = classes_.is_mixture();
  const double rho = spectrum_.signal();
  const double unit = mixture ? 1 : std::sqrt(rho + noise_);  // The deviation of z.
  const double noisy_share = noise_ / Square(unit);
  const double multiple = rho > 0 ? signal * unit / rho : 0;
  const double pull = response.signal / (response.shrinkage * unit);
  const double gain = mixture ? pull : pull + signal / unit;
  result.weights =
      RidgeWeights(spectrum_, {.t = Jet(result.t),
                               .gain = Jet(gain),
                               .noise = Jet(response.squared / response.shrinkage / dimension),
                               .multiple = Jet(multiple),
                               .surplus = Jet(pull - multiple * (mixture ? 1 : noisy_share))});

  const Overlaps& found = result.weights.overlaps;
  const double variance =
      mixture || rho == 0 ? found.q.a : found.orthogonal.a + Square(found.m.a) * noisy_share / rho;
  result.residuals = {
      std::log(result.weights.df1.a / dimension),
      (rho > 0 ? result.weights.drift.a / unit : -signal) / std::hypot(signal, scatter),
      std::log(variance) - unknowns(2)};
  result.next = {unknowns(0) + result.residuals(0),
                 std::asinh(found.m.a / (unit * std::sqrt(variance))), std::log(variance)};
  return result;
}

double SymmetricEquations::TestLoss(SymmetricFields fields, int level) {
  double loss = 0;
  nodes_->ForEach(fields, {.soft = true}, level,
                  [&](const ClassNode& node) { loss += node.weight * CrossEntropy(node.omega); });
  return loss;
}

// Take a student that is x times the teacher's direction, plus a part of length 1 that is free to
// fit the data. It can separate them while n E |R|^2 < (K - 1) rank, for R the displacement to a
// margin of 0 (Candes and Sur 2020 for two classes). That mean is convex in x.
double SymmetricEquations::SeparableSamples() {
  const double learnable = spectrum_.signal() - spectrum_.unlearnable();
  const double hidden = spectrum_.unlearnable() + noise_;
  const bool mixture = classes_.is_mixture();
  if (!mixture && hidden == 0) return kInfinity;
  const double known = mixture ? learnable : learnable / (learnable + hidden);
  const auto log_misfit = [&](double log_x) {
    const double x = std::exp(log_x);
    const SymmetricFields fields{x * std::sqrt(known),
                                 std::hypot(1, x * std::sqrt(mixture ? 1 : 1 - known))};
    double sum = 0;
    nodes_->ForEach(fields, {}, nodes_->rough_level(), [&](const ClassNode& node) {
      sum += node.weight * DisplacementToMargin(node.omega, 0).square().sum();
    });
    return std::log(sum / (classes_.count - 1));
  };
  constexpr double kStride = 1;
  double log_x = -6;
  double least = log_misfit(log_x);
  for (double next = 0; log_x < 30 && (next = log_misfit(log_x + kStride)) < least; least = next)
    log_x += kStride;
  if (log_x > -6)
    least = std::fmin(least,
                      log_misfit(FindMinimum(log_misfit, log_x - kStride, log_x, log_x + kStride)));
  return spectrum_.rank() * std::exp(-least);
}

}  // namespace replicurve
