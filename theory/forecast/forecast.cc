#include "replicurve/forecast.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/numbers.h"
#include "base/refuse.h"
#include "base/threads/parallel.h"
#include "model/data/baseline.h"
#include "theory/forecast/extrapolation.h"
#include "theory/forecast/rate_law.h"
#include "theory/numerics/searches.h"
#include "theory/real_data/assumptions.h"
#include "theory/real_data/methods/spectral.h"

namespace replicurve {
namespace {

using Outlook = Extrapolation::Outlook;

// The spectral method's errors at a point within the pilot.
struct Measured {
  double ridge = kNan;
  double mse = kNan;
  double rate = kNan;
  double luck = kNan;  // The relative standard error of mse, as a mean over the pilot's points.
  bool approximate = false;
};

double MostModes(const DataSet& pilot, const Learner& learner, const PoolBasis& basis) {
  const double features = static_cast<double>(pilot.inputs.rows()) + basis.constants;
  const bool linear = !pilot.is_gram && !learner.kernel;
  if (2 * basis.rank() < basis.size() || (linear && features < basis.size())) return basis.rank();
  return linear ? features : kInfinity;
}

double LogRatio(double a, double b) { return a == b ? 0 : std::log(a / b); }

ErrorPair Pair(const Measured& measured) { return {measured.mse, measured.rate}; }

}  // namespace

struct Forecast::State {
  State(const DataSet& data, const Learner& learner, int threads, const Monitor& monitor)
      : pilot(data),
        basis(data, learner, 0, threads, monitor),
        most_modes(MostModes(data, learner, basis)),
        extrapolation(basis, most_modes, threads),
        critical(StudentQuantile(0.05, basis.size() - 1)),
        at_best(Measure(basis.size(), {})) {
    if (pilot.classifies())
      rate_law.emplace(RateLaw(
          Pair(at_best), Pair(Measure(std::max(basis.size() / 3, 2.0), {})),
          Pair(Measure(std::max(basis.size() / 1.25, 2.0), {})), basis.size(),
          std::isinf(most_modes) ? kNan
                                 : extrapolation.At(kMostSamples, {}, Outlook::kLikely).test_mse));
  }

  // With more features than rows, seeing nothing does not show that there is nothing to see.
  [[nodiscard]] bool TooSmall() const {
    return pilot.size() < kSmallestPilot ||
           (!extrapolation.has_signal() && pilot.inputs.rows() > pilot.size());
  }

  // If it is `checked`, the spectral method's assumptions are tested too.
  [[nodiscard]] Measured Measure(double samples, std::optional<double> given,
                                 bool checked = false) const {
    double ridge = given ? *given : extrapolation.BestWithin(samples).ridge;
    if (ridge < 1e6 * FiniteRidge(basis, 0)) ridge = 0;
    const double used = FiniteRidge(basis, ridge);
    if (const Status status = StatusAt(basis, samples, ridge, basis.size()); status != Status::kOk)
      return {ridge, status == Status::kDiverges ? kInfinity : kNan};
    const LeaveOneOut left_out(basis, PoolRidge(basis, samples, used));
    const Eigen::ArrayXd errors = left_out.squared_errors();
    Measured measured{ridge, left_out.TestMse(samples, used)};
    measured.luck =
        std::sqrt((errors - errors.mean()).square().sum()) / std::max(errors.sum(), 1e-300);
    if (!pilot.classifies() && !checked) return measured;
    const HeldOut held_out = left_out.Predict(pilot, samples, used);
    // A pilot without mistakes does not show a rate of zero.
    if (pilot.classifies())
      measured.rate = std::max(held_out.TestErrorRate(pilot), 0.5 / basis.size());
    if (checked && samples < basis.size()) {
      const std::unique_ptr<PoolResponse> response = left_out.ResponseAt(samples, used);
      measured.approximate = !AssumptionsHold(pilot, samples, held_out, *response,
                                              RidgeMismatch(held_out, *response, used));
    }
    return measured;
  }

  [[nodiscard]] ForecastPoint Within(double samples, std::optional<double> ridge,
                                     bool checked) const {
    const Measured measured = Measure(samples, ridge, checked);
    if (std::isnan(measured.mse)) return {Status::kOutOfRange, measured.ridge};
    if (std::isinf(measured.mse)) return {Status::kDiverges, measured.ridge, {kInfinity}};
    return {measured.approximate ? Status::kApproximate : Status::kOk, measured.ridge,
            Around(measured.mse, critical * measured.luck, 0, 0),
            rate_law ? rate_law->Within(measured.rate, critical) : Uncertain()};
  }

  // The ridges are in the data's own units.
  [[nodiscard]] ForecastPoint At(double samples, std::optional<double> ridge, bool checked) const {
    if (!(ridge.value_or(0) >= 0)) Refuse("the ridge cannot be {}", *ridge);
    const std::optional<double> scaled = ridge ? std::optional(*ridge / basis.unit) : ridge;
    ForecastPoint point =
        samples <= basis.size() ? Within(samples, scaled, checked) : Beyond(samples, scaled);
    point.ridge = ridge.value_or(point.ridge * basis.unit);
    return point;
  }

  [[nodiscard]] ForecastPoint Beyond(double samples, std::optional<double> ridge) const {
    // Factors on the pilot's standard error. Leave-one-out errors are correlated, and a pilot whose
    // error is low by chance also has too steep a curve. So the factor grows with the extrapolated
    // fall.
    constexpr double kLeastLuck = 1.15;
    constexpr double kMostLuck = 1.5;

    if (TooSmall()) return {Status::kPilotTooSmall, ridge.value_or(kNan)};
    const Measured anchor = ridge ? AnchorAt(*ridge) : at_best;
    if (std::isnan(anchor.mse)) return {Status::kOutOfRange, anchor.ridge};
    const Extrapolation::Point likely = extrapolation.At(samples, ridge, Outlook::kLikely);
    if (likely.ridge == 0 && samples == most_modes) return {Status::kDiverges, 0, {kInfinity}};
    const auto gap_to = [&](Outlook outlook) {
      return LogRatio(extrapolation.At(samples, ridge, outlook).test_mse, likely.test_mse);
    };
    // The extrapolation is made to pass through the pilot's leave-one-out error. The correction is
    // treated as a variance, and so falls as 1 / n.
    const double missed =
        LogRatio(anchor.mse, extrapolation.At(basis.size(), ridge, Outlook::kLikely).test_mse);
    double mse =
        likely.test_mse * (std::isfinite(missed) ? std::exp(missed * basis.size() / samples) : 1);
    if (!ridge) mse = std::min(mse, at_best.mse);
    const double luck_factor = std::max(std::min(kLeastLuck + likely.gain, kMostLuck),
                                        std::isinf(most_modes) ? 1 : extrapolation.NoiseInBias());
    const double luck =
        std::lerp(at_best.luck, std::fmax(anchor.luck, 0.0), basis.size() / samples);
    const double hopeful = std::min(gap_to(Outlook::kHopeful), 0.0);
    const double wary = std::max(gap_to(Outlook::kWary), 0.0);
    return {Status::kOk, likely.ridge, Around(mse, critical * luck_factor * luck, hopeful, wary),
            rate_law ? rate_law->Beyond({mse, mse * std::exp(hopeful), mse * std::exp(wary)},
                                        Pair(anchor), critical * luck_factor)
                     : Uncertain()};
  }

  [[nodiscard]] Measured AnchorAt(double ridge) const {
    const auto [place, is_new] = anchors.try_emplace(ridge);
    if (is_new) place->second = Measure(basis.size(), ridge);
    return place->second;
  }

  const DataSet& pilot;
  PoolBasis basis;
  double most_modes;
  Extrapolation extrapolation;
  double critical;   // Standard errors to either end of a 90% interval.
  Measured at_best;  // On the whole pilot.
  std::optional<RateLaw> rate_law;
  mutable std::map<double, Measured> anchors;
};

Forecast::Forecast(const DataSet& pilot, const Learner& learner, int threads,
                   const Monitor& monitor) {
  if (!learner.is_ridge_regression()) Refuse("a forecast is for the square loss");
  Check(pilot, learner);
  const BlasThreads blas(1);
  state_ = std::make_unique<State>(pilot, learner, ThreadsFor(threads), monitor);
}

Forecast::~Forecast() = default;

bool Forecast::has_signal() const { return state_->extrapolation.has_signal(); }

ForecastPoint Forecast::At(double samples, std::optional<double> ridge) const {
  if (!(samples >= 2 && samples <= kMostSamples))
    Refuse("a forecast is for 2 to {:g} samples, not {}", kMostSamples, samples);
  return state_->At(samples, ridge, /*checked=*/true);
}

NeededSize Forecast::SizeFor(Uncertain ForecastPoint::*error, double target,
                             std::optional<double> ridge) const {
  constexpr double kLogStep = 0.4;
  if (target >= Baseline(state_->pilot, error == &ForecastPoint::test_error_rate).error)
    return {Status::kMetByBaseline};
  if (state_->TooSmall()) return {Status::kPilotTooSmall};
  std::map<double, ForecastPoint> known;  // The three searches take the same steps.
  const auto search = [&](double Uncertain::*end) {
    const auto error_at = [&](double size) {
      if (!known.contains(size))
        known[size] = state_->At(std::clamp(size, 2.0, kMostSamples), ridge, /*checked=*/false);
      return known[size].status == Status::kDiverges ? kInfinity : known[size].*error.*end;
    };
    const SampleSize found =
        SearchSize(error_at, target, kHorizon * state_->basis.size(), kLogStep);
    if (found.status == Status::kOk) return std::max(found.samples, 2.0);
    return found.status == Status::kNotConverged ? kNan : kInfinity;
  };
  const Uncertain samples{search(&Uncertain::value), search(&Uncertain::low),
                          search(&Uncertain::high)};
  if (std::isnan(samples.value)) return {Status::kOutOfRange};
  if (std::isfinite(samples.value)) return {Status::kOk, samples};
  if (std::isinf(samples.low) || !has_signal()) return {Status::kUnreachable};
  return {Status::kPilotTooSmall, {kNan, samples.low, samples.high}};
}

}  // namespace replicurve
