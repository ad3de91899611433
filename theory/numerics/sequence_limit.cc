// Wynn's epsilon algorithm. With e_(-1) = 0 and the terms as e_0,
//
//   e_(k+1)[i] = e_(k-1)[i+1] + 1 / (e_k[i+1] - e_k[i]),
//
// and the column e_(2k) is free of the k slowest geometric sequences.

#include "theory/numerics/sequence_limit.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/numbers.h"

namespace replicurve {
namespace {

constexpr std::size_t kFewestTerms = 5;

// The last entry of the even column whose last three entries are nearest, and their spread.
std::pair<double, double> Extrapolate(std::span<const double> terms) {
  std::pair<double, double> best = {kNan, kInfinity};
  std::vector<double> before(terms.size() + 1);
  std::vector<double> column(terms.begin(), terms.end());
  for (bool even = true; column.size() >= 3; even = !even) {
    const double change =
        std::abs(column.back() - column.rbegin()[1]) + std::abs(column.back() - column.rbegin()[2]);
    if (even && change < best.second) best = {column.back(), change};
    std::vector<double> next(column.size() - 1);
    for (std::size_t i = 0; i < next.size(); ++i)
      next[i] = before[i + 1] + 1 / (column[i + 1] - column[i]);
    before = std::exchange(column, std::move(next));
  }
  return best;
}

// Each of the last two steps over the one before it: the lesser and the greater.
std::pair<double, double> StepRatios(std::span<const double> terms) {
  const auto step = [&](int back) { return terms.rbegin()[back] - terms.rbegin()[back + 1]; };
  return std::minmax({step(0) / step(1), step(1) / step(2)});
}

}  // namespace

std::optional<double> LimitOfSequence(std::span<const double> terms, double tolerance) {
  if (terms.size() < kFewestTerms) return {};
  const double last = terms.back();
  if (!std::isfinite(last)) {
    if (std::ranges::none_of(terms.last(3), [](double x) { return std::isfinite(x); })) return last;
    return {};
  }
  const auto [limit, change] = Extrapolate(terms);
  // The algorithm also gives a value to a sequence that runs away from it.
  const double rounding = std::isfinite(terms.front()) ? tolerance * std::abs(terms.front()) : 0;
  const double step = std::abs(last - terms.rbegin()[1]);
  if (step > std::max(tolerance * std::abs(last), rounding) && !(StepRatios(terms).second < 0.99))
    return {};
  if (std::abs(limit) + change <= std::max(1e-7 * std::abs(last), rounding)) return 0;
  if (change <= tolerance * std::abs(limit)) return limit;
  return {};
}

double LimitOfUnsettled(std::span<const double> terms) {
  constexpr double kLooseTolerance = 1e-8;
  if (terms.size() < kFewestTerms) return kNan;
  const double step = terms.back() - terms.rbegin()[1];
  if (StepRatios(terms).first >= 0.99 && std::abs(step) > 1e-6 * std::abs(terms.back()))
    return step * kInfinity;
  for (std::size_t count = terms.size(); count >= kFewestTerms; --count) {
    if (const auto limit = LimitOfSequence(terms.first(count), kLooseTolerance)) return *limit;
  }
  return kNan;
}

}  // namespace replicurve
