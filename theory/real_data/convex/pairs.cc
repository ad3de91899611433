#include "theory/real_data/convex/pairs.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "theory/numerics/normal_nodes.h"
#include "theory/real_data/auc.h"

namespace replicurve {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::Matrix2d;
using Eigen::MatrixXd;
using Eigen::Vector2d;

// The law of the first of two fields less the second.
struct FieldLead {
  FieldLead(const FieldLaw<2>& pair, const Vector2d& a, const Vector2d& b, const Vector2d& c) {
    const FieldLaw<2> cavity = pair.Without(a.asDiagonal(), b, c.asDiagonal());
    const Vector2d contrast(1, -1);
    mean = contrast.dot(cavity.mean);
    variance = std::max(contrast.dot(cavity.covariance * contrast), 0.0);
  }

  double mean;
  double variance;
};

std::vector<FieldLead> LeadsOverTheMean(const FixedPoint& state, const ArrayXd& counts) {
  const auto& [a, b, c, scatter] = state.terms;
  const SitePosterior& posterior = *state.posterior;
  MatrixXd shares = MatrixXd::Zero(b.rows(), 1);
  shares.topRows(counts.size()) = counts / counts.sum();
  const MatrixXd means = posterior.Times(b);
  const MatrixXd own = posterior.Diagonal();
  const MatrixXd responses = posterior.Times(shares);
  const MatrixXd covariances = posterior.Times(c.cwiseProduct(responses));
  const auto pooled = [&](const MatrixXd& values) { return shares.cwiseProduct(values).sum(); };
  const double mean = pooled(means);
  const double response = pooled(responses);
  const double variance = pooled(covariances);
  std::vector<FieldLead> leads;
  for (Index i = 0; i < counts.size(); ++i) {
    const double kept = own(i) / state.fields.response(i);
    const double spread = Square(kept * state.fields.root(i)) + Square(own(i)) * c(i);
    const FieldLaw<2> pair{{means(i), mean},
                           Matrix2d{{spread, covariances(i)}, {covariances(i), variance}},
                           Matrix2d{{own(i), responses(i)}, {responses(i), response}}};
    leads.emplace_back(pair, Vector2d(a(i), 0), Vector2d(b(i), 0), Vector2d(c(i), 0));
  }
  return leads;
}

}  // namespace

double CavityAuc(const FixedPoint& state, const ArrayXd& labels, const ArrayXd& counts) {
  const SiteTerms& terms = state.terms;
  const Eigen::VectorXd means = state.posterior->Times(terms.force);
  const double tie = Square(1e-10 * means.lpNorm<Eigen::Infinity>());  // Rounding decides no order.
  return AreaOverPairs(labels, counts, [&](const std::vector<Index>& points) {
    return [&, among = state.posterior->At(points)](const PointPair& at) {
      const PointPair pair{points[at[0]], points[at[1]]};
      const FieldLead lead({means(pair), among.covariance(at, at), among.response(at, at)},
                           terms.curvature(pair, 0), terms.force(pair, 0), terms.noise(pair, 0));
      return ChanceOfPositive(lead.mean, lead.variance + tie);
    };
  });
}

double CavityCalibrationSlope(const FixedPoint& state, const ArrayXd& labels,
                              const ArrayXd& counts) {
  constexpr int kMostSteps = 40;
  static const auto nodes = NormalTrapezoid<15>(0.6);
  const std::vector<FieldLead> leads = LeadsOverTheMean(state, counts);
  Vector2d line = Vector2d::Zero();
  for (int step = 0; step < kMostSteps; ++step) {
    Vector2d score = Vector2d::Zero();
    Matrix2d information = Matrix2d::Zero();
    for (Index i = 0; i < labels.size(); ++i) {
      for (const auto& [z, weight] : nodes) {
        const Vector2d x(1, leads[i].mean + std::sqrt(leads[i].variance) * z);
        const double wrong = 1 / (1 + std::exp(labels(i) * line.dot(x)));
        score += counts(i) * weight * labels(i) * wrong * x;
        information += counts(i) * weight * wrong * (1 - wrong) * x * x.transpose();
      }
    }
    const Vector2d change = information.inverse() * score;
    line += change;
    if (std::abs(change(1)) <= 1e-3 * std::abs(line(1))) return line(1);
  }
  return kNan;
}

}  // namespace replicurve
