#include "theory/real_data/assumptions.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/numbers.h"
#include "model/data/baseline.h"

namespace replicurve {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

constexpr double kMostFluctuation = 0.025;
constexpr double kMostMismatch = 0.3;

// Each point's share of test_mse.
ArrayXd ErrorShares(const HeldOut& held_out) {
  const ArrayXd errors = held_out.TestMseByPoint() + 1e-300;
  return errors / errors.sum();
}

// Both methods give each point one cavity variance v_i, whatever the training set. That holds if
// many points each change it a little. With s_j a point's scatter, and the correlations
// rho_ij^2 = G_ij^2 / (G_ii G_jj), the relative variance of v_i + ridge over training sets is
//
//   eps_i = (1 + s_i)^2 sum_(j != i) s_j rho_ij^4.
//
// This is the mean of eps / (1 + eps), with each point weighted by its error. It is taken over
// probes at equal steps along the cumulative weight, as many as the response makes cheap.
double CavityFluctuation(const HeldOut& held_out, const PoolResponse& response) {
  constexpr Index kFewestProbes = 8;
  constexpr Index kMostProbes = 256;
  constexpr Index kProbedEntries = 1 << 27;
  constexpr Index kPerEntry = 64;  // To hold an entry of a column, and to sum over it.
  const Index cost = response.ColumnCost() + kPerEntry * response.diagonal.size();
  const Index probes = std::clamp(kProbedEntries / cost, kFewestProbes, kMostProbes);
  const ArrayXd shares = ErrorShares(held_out);
  PoolResponse::Points points;
  std::vector<double> hits;
  double steps = 0.5;
  for (Index i = 0; i < shares.size(); ++i) {
    const double before = std::floor(steps);
    steps += shares(i) * static_cast<double>(probes);
    if (!(std::floor(steps) > before)) continue;
    points.push_back(i);
    hits.push_back(std::floor(steps) - before);
  }
  if (points.empty()) return kNan;

  const Eigen::MatrixXd columns = response.Columns(points);
  double sum = 0;
  for (Index k = 0; k < columns.cols(); ++k) {
    const Index i = points[k];
    ArrayXd correlations =
        columns.col(k).array().square() / response.diagonal / response.diagonal(i);
    correlations(i) = 0;
    const double eps =
        Square(1 + response.scatters(i)) * (response.scatters * correlations.square()).sum();
    sum += hits[k] * eps / (1 + eps);
  }
  return sum / static_cast<double>(probes);
}

// Error rates and the AUC take each prediction as Gaussian, which it is not if a training set has
// only a handful of points of a class. Of two classes either counts, as the AUC weighs them alike.
// In a small pool the classes' counts take too few values, whatever the size.
bool LacksClasses(const DataSet& data, double samples) {
  constexpr double kHandful = 5;
  constexpr double kTolerableShare = 0.1;
  constexpr Index kSmallPool = 100;
  if (!data.classifies()) return false;
  if (data.size() < kSmallPool) return true;
  const ArrayXd shares = ClassCounts(data) / static_cast<double>(data.size());
  const double lacking = (samples * shares < kHandful).select(shares, 0).sum();
  return lacking > (shares.size() == 2 ? 0 : kTolerableShare);
}

}  // namespace

double RidgeMismatch(const HeldOut& held_out, const PoolResponse& response, double ridge) {
  const ArrayXd variances = (1 / response.diagonal - response.ridges).max(0);
  const ArrayXd ratios =
      (1 + response.scatters) * response.diagonal * (variances + ridge / held_out.counts);
  return std::sqrt((ErrorShares(held_out) * ratios.log().square()).sum());
}

bool AssumptionsHold(const DataSet& data, double samples, const HeldOut& held_out,
                     const PoolResponse& response, double mismatch) {
  return mismatch <= kMostMismatch && !LacksClasses(data, samples) &&
         CavityFluctuation(held_out, response) <= kMostFluctuation;
}

}  // namespace replicurve
