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
constexpr double kMostRateDoubt = 0.007;
constexpr double kNegligibleRate = 0.01;
constexpr double kMostMismatch = 0.3;

// Each point's share of test_mse.
ArrayXd ErrorShares(const HeldOut& held_out) {
  const ArrayXd errors = held_out.TestMseByPoint() + 1e-300;
  return errors / errors.sum();
}

// With s_j a point's scatter, and the correlations
// rho_ij^2 = G_ij^2 / (G_ii G_jj), the relative variance of v_i + ridge over training sets is
//
//   eps_i = (1 + s_i)^2 sum_(j != i) s_j rho_ij^4.
//
// It takes as many probes as the response makes cheap.
Departures DeparturesOf(const DataSet& data, const HeldOut& held_out,
                        const PoolResponse& response) {
  constexpr Index kFewestProbes = 8;
  constexpr Index kMostProbes = 256;
  constexpr Index kProbedEntries = 1 << 27;
  constexpr Index kPerEntry = 64;  // To hold an entry of a column, and to sum over it.
  const Index cost = response.ColumnCost() + kPerEntry * response.diagonal.size();
  const std::vector<Probe> probes = ProbesOf(
      held_out.TestMseByPoint(), std::clamp(kProbedEntries / cost, kFewestProbes, kMostProbes));
  PoolResponse::Points points;
  points.reserve(probes.size());
  for (const Probe& probe : probes) points.push_back(probe.point);

  const auto error_of = [&](const HeldOut& predictions) {
    return data.classifies() ? predictions.TestErrorRate(data) : predictions.TestMse();
  };
  HeldOut wider = held_out;
  wider.variances *= 1 + Departures::kWidening;
  Departures departures(error_of(wider), error_of(held_out));
  const Eigen::MatrixXd columns = response.Columns(points);
  for (Index k = 0; k < columns.cols(); ++k) {
    const Index i = points[k];
    ArrayXd squares = columns.col(k).array().square();
    squares(i) = 0;
    const ArrayXd correlations = squares / response.diagonal / response.diagonal(i);
    departures.Add(
        probes[k],
        Square(1 + response.scatters(i)) * (response.scatters * correlations.square()).sum(),
        squares * response.noises, response.scatters(i));
  }
  return departures;
}

}  // namespace

bool LacksClasses(const DataSet& data, double samples, double tolerable_share) {
  constexpr double kHandful = 5;
  constexpr Index kSmallPool = 100;
  if (!data.classifies()) return false;
  if (data.size() < kSmallPool) return true;
  const ArrayXd shares = ClassCounts(data) / static_cast<double>(data.size());
  const double lacking = (samples * shares < kHandful).select(shares, 0).sum();
  return lacking > (shares.size() == 2 ? 0 : tolerable_share);
}

std::vector<Probe> ProbesOf(const ArrayXd& errors, Index count) {
  const ArrayXd shares = (errors + 1e-300) / (errors + 1e-300).sum();
  std::vector<Probe> probes;
  double steps = 0.5;
  for (Index i = 0; i < shares.size(); ++i) {
    const double before = std::floor(steps);
    steps += shares(i) * static_cast<double>(count);
    if (std::floor(steps) > before)
      probes.push_back({i, (std::floor(steps) - before) / static_cast<double>(count)});
  }
  return probes;
}

Departures::Departures(double widened_error, double error)
    : error_(error), rise_(widened_error - error) {}

void Departures::Add(const Probe& probe, double fluctuation, const ArrayXd& terms, double scatter) {
  const auto bounded = [](double x) { return x / (1 + x); };
  fluctuation_ += probe.weight * bounded(fluctuation);
  const double total = terms.abs().sum();
  if (total > 0) lumpiness_ += probe.weight * bounded(scatter * (terms / total).square().sum());
}

// An error rate lies in the tails of the predictions. It is in doubt as far as it depends on their
// spread, and few points make up that spread: the lumpiness is about their kurtosis, and its root
// their skewness. A true class's output is skewed towards the errors, since it hangs on the few
// near neighbours of that class that are drawn.
Soundness Departures::Judge(const DataSet& data) const {
  const double doubt = std::abs(rise_) / (error_ + kNegligibleRate) * std::sqrt(lumpiness_);
  if (!std::isfinite(error_) || !(fluctuation_ <= kMostFluctuation)) return Soundness::kUnsound;
  return data.classifies() && doubt > kMostRateDoubt ? Soundness::kRateInDoubt : Soundness::kSound;
}

double RidgeMismatch(const HeldOut& held_out, const PoolResponse& response, double ridge) {
  const ArrayXd variances = (1 / response.diagonal - response.ridges).max(0);
  const ArrayXd ratios =
      (1 + response.scatters) * response.diagonal * (variances + ridge / held_out.counts);
  return std::sqrt((ErrorShares(held_out) * ratios.log().square()).sum());
}

Soundness SoundnessOf(const DataSet& data, double samples, const HeldOut& held_out,
                      const PoolResponse& response, double mismatch) {
  constexpr double kTolerableShare = 0.1;  // No recall is reported, so a rare class matters little.
  if (!(mismatch <= kMostMismatch) || LacksClasses(data, samples, kTolerableShare))
    return Soundness::kUnsound;
  return DeparturesOf(data, held_out, response).Judge(data);
}

}  // namespace replicurve
