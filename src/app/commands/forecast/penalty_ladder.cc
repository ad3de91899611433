#include "app/commands/forecast/penalty_ladder.h"

#include <algorithm>
#include <cmath>

#include "model/data/baseline.h"

namespace replicurve {
namespace {

constexpr double kDilution = 4;  // From one rung to the next.
constexpr int kMostRungs = 20;

}  // namespace

PenaltyLadder::PenaltyLadder(const Pilot& pilot, const Learner& learner,
                             std::optional<double> ridge, const Options& options,
                             const Monitor& monitor)
    : pilot_(pilot),
      learner_(learner),
      options_(options),
      monitor_(monitor),
      sizes_(TrainedCurveSizes(pilot.size())) {
  const PoolPoint largest{sizes_.front(), ridge};
  const HeldOutAnswer first = RungAt(0).method.Answer({&largest, 1}).front();
  RungAt(0).answers.emplace(largest.samples, first);
  ridge_ = ridge.value_or(first.ridge);
  if (first.status == Status::kNotConverged) return;
  if (std::isfinite(ridge_) && (ridge.value_or(0) > 0 || !learner.penalty.none()))
    best_rung_ = BestRung();

  PilotCurve curve{sizes_.front(), {}, /*is_ridge_regression=*/false};
  for (std::size_t i = 0; i < sizes_.size(); ++i) {
    const HeldOutAnswer& answer = At(best_rung_, sizes_.at(i));
    if (answer.status == Status::kNotConverged) return;
    curve.errors.at(i) = static_cast<const Quantities<double>&>(answer);
  }
  laws_.emplace(pilot, curve);
}

PenaltyLadder::Rung& PenaltyLadder::RungAt(int rung) {
  Learner weakened = learner_;
  weakened.penalty.l1 *= std::pow(kDilution, -rung);
  return rungs_.try_emplace(rung, pilot_, weakened, options_, monitor_).first->second;
}

const HeldOutAnswer& PenaltyLadder::At(int rung, double samples) {
  const PoolPoint point{std::max(std::round(samples), 2.0), ridge_ * std::pow(kDilution, -rung)};
  Rung& found = RungAt(rung);
  if (!found.answers.contains(point.samples))
    found.answers.emplace(point.samples, found.method.Answer({&point, 1}).front());
  return found.answers.at(point.samples);
}

// The test loss is flat where the penalty is negligible, but also where it is so strong that the
// student only guesses. The ladder goes on through the second.
int PenaltyLadder::BestRung() {
  constexpr double kChange = 0.01;  // Twice the standard error of a measurement.
  const DataSet& data = pilot_.data();
  const double guessing = Baseline(data).error;
  int best = 0;
  for (int rung = 1; rung <= kMostRungs; ++rung) {
    const HeldOutAnswer& answer = At(rung, sizes_.front());
    const double least = At(best, sizes_.front()).test_loss;
    const double gain = (least - answer.test_loss) / std::abs(least);
    const bool guesses =
        (data.classifies() ? answer.train_error_rate : answer.train_mse) > 0.9 * guessing;
    if (gain > kChange) {
      best = rung;
    } else if (!(gain > -kChange && guesses)) {
      break;
    }
  }
  return best;
}

ForecastPoint PenaltyLadder::Beyond(double samples) {
  if (!laws_) return {Status::kNotConverged, ridge_};
  if (std::isinf(ridge_)) return laws_->Around(At(0, sizes_.front()), Status::kOk, ridge_);
  const double position = std::log(samples / sizes_.front()) / std::log(kDilution);
  return laws_->Beyond(samples, ridge_, [&](ErrorMeasure measure) {
    const auto error_at = [&](int rung) {
      return ErrorOf(At(std::min(rung, best_rung_), sizes_.front()), measure, pilot_.data());
    };
    const auto rung = static_cast<int>(position);
    const double diluted = std::lerp(error_at(rung), error_at(rung + 1), position - rung);
    const double unhindered = laws_->Of(measure).At(samples).value;
    const double cost = diluted - error_at(best_rung_);
    return cost > 0 ? 1 + cost / unhindered : diluted / error_at(best_rung_);
  });
}

}  // namespace replicurve
