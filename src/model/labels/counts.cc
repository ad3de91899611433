// Poisson counts, whose mean is a formula in z.

#include <algorithm>
#include <boost/math/distributions/poisson.hpp>
#include <cmath>
#include <numbers>

#include "base/gsl.h"
#include "model/formulas/kinks.h"
#include "model/labels/definition.h"

namespace replicurve {
namespace {

// Beyond this rate, the normal law with the Poisson's skewness is as good as exact.
constexpr double kLargeRate = 1e6;

double PoissonProbability(double count, double rate) {
  using Doubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return pdf(boost::math::poisson_distribution<double, Doubles>(rate), count);
}

// Less than 1e-16 of the counts lie below it.
double LeastCount(double rate) { return std::floor(std::max(rate - 8.5 * std::sqrt(rate), 0.0)); }

double DrawCount(double rate, double chance) {
  if (rate > kLargeRate) {
    const double normal = NormalQuantile(std::max(chance, 1e-17));
    return std::round(rate + std::sqrt(rate) * normal + (normal * normal - 1) / 6);
  }
  double count = LeastCount(rate);
  double probability = count > 0 ? PoissonProbability(count, rate) : std::exp(-rate);
  while ((chance -= probability) > 0 && (count < rate || probability > 1e-18))
    probability *= rate / ++count;
  return count;
}

// For a smooth function of the count, every k-th one with k times its probability gives the same
// mean. By Poisson's summation formula the error is exp(-rate (1 - cos(2 pi / k))), here e^-36.
std::vector<LabelLaw::Outcome> CountsAt(double rate, bool smooth) {
  if (rate == 0) return {{0, 1}};
  if (rate > 1e24) return {{rate, 1}};
  const bool skips = rate > (smooth ? 18 : 1e4);
  const double stride = skips ? std::floor(std::numbers::pi / std::asin(std::sqrt(18 / rate))) : 1;
  std::vector<LabelLaw::Outcome> outcomes;
  for (double count = LeastCount(rate);; count += stride) {  // NOLINT(*FloatLoopCounter,*flp30*)
    const double probability = stride * PoissonProbability(count, rate);
    if (count > rate + 1 && probability < 1e-16) return outcomes;
    outcomes.push_back({count, probability});
  }
}

}  // namespace

LabelLaw LabelLaw::FromRate(const Formula& formula) {
  const Expression rate(formula, {"z"}, "rate");
  return LabelLaw(
      {.draw = [rate](double z, double chance) { return DrawCount(rate.NonNegative(z), chance); },
       .counts = [rate](double z, bool smooth) { return CountsAt(rate.NonNegative(z), smooth); },
       .kinks = FindKinks(rate, Path::Along(0)),
       .expression = std::make_shared<const Expression>(rate),
       .likelihood =
           [rate](double count, double z) {
             return PoissonProbability(count, std::max(rate.NonNegative(z), 1e-300));
           },
       .formula = formula,
       .from_formula = FromRate,
       .even = std::ranges::all_of(std::array{0.3, 1.1, 2.9}, [&](double z) {
         return rate.Evaluate<double>({z}) == rate.Evaluate<double>({-z});
       })});
}

}  // namespace replicurve
