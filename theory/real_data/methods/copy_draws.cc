#include "theory/real_data/methods/copy_draws.h"

#include <algorithm>
#include <cmath>

#include "base/numbers.h"

namespace replicurve {
namespace {

// E f(k) for a binomial k. The weights are built outwards from the largest, so none that matters
// underflows.
template <typename Function>
double BinomialMean(Eigen::Index trials, double chance, const Function& f) {
  constexpr double kNegligible = 1e-30;
  const auto most = static_cast<double>(trials);
  const double odds = chance / (1 - chance);
  const double mode = std::min(std::floor((most + 1) * chance), most);
  double sum = f(mode);
  double total = 1;
  for (const double step : {-1.0, 1.0}) {
    double weight = 1;
    for (double k = mode; weight > kNegligible && k != (step > 0 ? most : 0);) {
      weight *= step > 0 ? odds * (most - k) / (k + 1) : k / (odds * (most - k + 1));
      k += step;
      sum += weight * f(k);
      total += weight;
    }
  }
  return sum / total;
}

}  // namespace

std::pair<double, double> CopyDraws::RidgeAndScatter(double v) const {
  const auto kept = [&](double k) { return ridge / (ridge + k * v); };
  const auto answer = [&](double k) { return k / (ridge + k * v); };
  const double mean = BinomialMean(copies, chance, answer);
  const double scatter =
      BinomialMean(copies, chance, [&](double k) { return Square(answer(k) / mean - 1); });
  return {BinomialMean(copies, chance, kept) / mean, std::max(scatter, kEpsilon)};
}

Exposure CopyDraws::ExposureAt(double v) const {
  const auto kept_squared = [&](double k) { return Square(ridge / (ridge + k * v)); };
  const Eigen::Index others = copies - 1;
  const double leak = 1 - std::pow(1 - chance, others);
  const double leaked =
      BinomialMean(others, chance, [&](double k) { return k > 0 ? kept_squared(k) : 0; });
  return {std::sqrt(BinomialMean(others, chance, [&](double k) { return kept_squared(k + 1); })),
          leak, leak > 0 ? std::sqrt(leaked / leak) : 1};
}

}  // namespace replicurve
