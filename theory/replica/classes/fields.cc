#include "theory/replica/classes/fields.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "linalg/lapack.h"
#include "model/labels/many_classes.h"
#include "theory/numerics/normal_nodes.h"

namespace replicurve {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// 1 - (1 - p)^count
double ChanceOfAny(double p, int count) { return -std::expm1(count * std::log1p(-p)); }

// 1 - E cdf(u + lead)^(K - 1). A rare error has u near -lead / 2.
double MixtureErrorRate(int classes, double lead) {
  constexpr double kStep = 0.125;
  constexpr int kHalfWidth = 80;
  double sum = 0;
  for (int i = -kHalfWidth; i <= kHalfWidth; ++i) {
    const double u = kStep * i - lead / 2;
    sum += kStep * NormalDensity(u) * ChanceOfAny(NormalCdf(-u - lead), classes - 1);
  }
  return sum;
}

// In units of the outputs' deviation, the true class has z = u and omega = r u + s w, with r^2 +
// s^2 = 1. A rival has z below u with the chance cdf(u), and also beats it with the chance
//
//   beats(w) = s int_w^inf pdf(r u + s x + lead) cdf(s u - r x - r lead / s) dx.
//
// So the error is K E [cdf(u)^(K-1) - (cdf(u) - beats)^(K-1)], in which nothing cancels as r -> 1.
double ArgmaxErrorRate(int classes, double r, double s, double lead) {
  constexpr int kHalfWidth = 30;
  const double step = classes <= 10 ? 0.28 : 0.24;
  static const std::vector<QuadratureNode> panel = GaussLegendre(4);
  double sum = 0;
  for (int i = -kHalfWidth; i <= kHalfWidth; ++i) {
    const double u = step * i - r * lead / 2;
    const double below = NormalCdf(u);
    const double weight = classes * step * NormalDensity(u) * std::pow(below, classes - 1);
    double beats = 0;
    for (int j = kHalfWidth + 5; j >= -kHalfWidth && weight > 0; --j) {
      const double w = step * j - lead / (2 * s);
      for (const auto [position, share] : panel) {
        const double x = w + step * position;
        beats += s * step * share * NormalDensity(r * u + s * x + lead) *
                 NormalCdf(s * u - r * x - r * lead / s);
      }
      sum +=
          weight * step * NormalDensity(w) * ChanceOfAny(std::min(beats / below, 1.0), classes - 1);
    }
  }
  return sum;
}

// The chance that some entry of mean + factor xi is negative, for a lower triangular factor. Each
// xi in turn is drawn from the range that keeps its entry positive (Genz 1992).
double ChanceOfNegative(const VectorXd& mean, const MatrixXd& factor, const MatrixXd& uniforms,
                        const VectorXd& weights) {
  VectorXd xi(mean.size());
  double sum = 0;
  double total = 0;
  for (Index node = 0; node < weights.size(); ++node) {
    double negative = 0;
    for (Index k = 0; k < mean.size() && negative < 1; ++k) {
      const double room = (mean(k) + factor.row(k).head(k).dot(xi.head(k))) / factor(k, k);
      const double falls = NormalCdf(-room);
      negative = falls < 1 ? negative + (1 - negative) * falls : 1;
      if (k < uniforms.rows())
        xi(k) = -NormalQuantile(std::clamp(uniforms(k, node) * (1 - falls), 1e-300, 1 - kEpsilon));
    }
    sum += weights(node) * negative;
    total += weights(node);
  }
  return sum / total;
}

}  // namespace

double ErrorRate(const ManyClasses& classes, SymmetricFields fields, double lead) {
  const auto [signal, scatter] = fields;
  if (std::isinf(lead) || scatter == 0) return 0;
  if (classes.is_mixture()) return MixtureErrorRate(classes.count, (signal + lead) / scatter);
  const double size = std::hypot(signal, scatter);
  return ArgmaxErrorRate(classes.count, signal / size, scatter / size, lead / size);
}

VectorXd ErrorRates(const MatrixXd& means, const MatrixXd& covariance, Effort effort) {
  const Index classes = means.cols();
  const double nodes = effort == Effort::kRough ? 1024 : classes <= 10 ? 32768 : 8192;
  const NormalRule rule = NormalRuleOfSize(classes - 2, classes <= 4 ? nodes / 8 : nodes);
  const MatrixXd uniforms = rule.nodes.unaryExpr([](double x) { return NormalCdf(x); });
  VectorXd rates(classes);
  for (Index label = 0; label < classes; ++label) {
    const MatrixXd leads = LeadsOf(label, classes);
    MatrixXd factor = leads * covariance * leads.transpose();
    rates(label) = FactorCholesky(factor)
                       ? ChanceOfNegative(leads * means.col(label), factor, uniforms, rule.weights)
                       : kNan;
  }
  return rates;
}

VectorXd SharesOf(const ManyClasses& classes) {
  return VectorXd::NullaryExpr(classes.count, [&](Index k) { return classes.share(k); });
}

}  // namespace replicurve
