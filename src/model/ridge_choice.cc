#include "model/ridge_choice.h"

#include <cmath>

#include "base/numbers.h"

namespace replicurve {

double SearchedError(const DataSet& data, const RidgeTrial& trial) {
  constexpr double kTieBreak = 1e-5;
  return data.classifies() ? trial.rate + kTieBreak * trial.mse / (1 + trial.mse) : trial.mse;
}

bool RateIsNoisy(const DataSet& data, double samples) {
  return data.classifies() && 2 * samples > static_cast<double>(data.size());
}

double ChooseRidge(const DataSet& data, double samples, std::span<const RidgeTrial> trials) {
  const auto least = [trials](const auto& error_of) {
    RidgeTrial best{kNan, kNan, kNan};
    double lowest = kInfinity;
    for (const RidgeTrial& trial : trials) {
      const bool is_limit = trial.ridge == 0 || std::isinf(trial.ridge);
      const double error = error_of(trial) * (is_limit ? 1 - kRidgeTie : 1);
      if (!(error < lowest)) continue;
      best = trial;
      lowest = error;
    }
    return best;
  };
  const RidgeTrial best =
      least([&](const RidgeTrial& trial) { return SearchedError(data, trial); });
  if (!RateIsNoisy(data, samples)) return best.ridge;

  // The margin grows from nothing at half the pool to two standard errors of the count on all.
  const auto size = static_cast<double>(data.size());
  const double margin =
      2 * (2 * samples / size - 1) * std::sqrt(best.rate * (1 - best.rate) / size);
  return least([&](const RidgeTrial& trial) {
           return trial.rate <= best.rate + margin ? trial.mse : kInfinity;
         })
      .ridge;
}

}  // namespace replicurve
