// The equations as they are printed, solved by bisection in 100 digits.

#include <boost/multiprecision/cpp_bin_float.hpp>

#include "tests/random_spectra.h"
#include "tests/testing.h"
#include "theory/ridge/square_loss.h"

namespace replicurve::testing {
namespace {

using Wide = boost::multiprecision::cpp_bin_float_100;

template <typename Term>
Wide Sum(const std::vector<Level>& levels, const Wide& t, const Term& term) {
  Wide sum = 0;
  for (const Level& level : levels) sum += term(level, level.eigenvalue / (level.eigenvalue + t));
  return sum;
}

void CheckAgainstBisection(const std::vector<Level>& levels, const Problem& problem) {
  const auto [n, ridge, noise] = std::tuple(problem.samples, problem.ridge, problem.noise);
  Wide low = 1e-90;
  Wide high = 1e10;
  for (int i = 0; i < 64; ++i) {
    const Wide t = sqrt(low * high);
    const Wide df1 =
        Sum(levels, t, [](const Level& l, const Wide& h) { return l.multiplicity * h; });
    (df1 + ridge / t > n ? low : high) = t;
  }
  const Wide& t = low;
  const Wide spare = ridge / t + Sum(levels, t, [](const Level& l, const Wide& h) {
                       return l.multiplicity * h * (1 - h);
                     });
  const Wide bias =
      Sum(levels, t, [](const Level& l, const Wide& h) { return l.power * (1 - h) * (1 - h); });
  const Wide test = (bias + noise) * n / spare;

  const Solution solution = SolveSquareLoss(Spectrum(levels), problem);
  CAPTURE(levels.size(), n, ridge, noise);
  CHECK_THAT(solution.kappa, WithinRel(static_cast<double>(n * t), 1e-12));
  CHECK_THAT(solution.bias, WithinRel(static_cast<double>(bias), 1e-12));
  CHECK_THAT(solution.test_mse, WithinRel(static_cast<double>(test), 1e-12));
  CHECK_THAT(solution.train_mse,
             WithinRel(static_cast<double>(test * pow(ridge / (n * t), 2)), 1e-12));
}

TEST_CASE("Twelve digits hold over spectra of 40 decades") {
  RandomSpectra random(6);
  for (int trial = 0; trial < 60; ++trial) {
    const std::vector<Level> levels = random.Levels(trial % 10 == 0 ? 1000 : 1 + trial % 7, 40);
    const double rank = Spectrum(levels).rank();
    const double noise = trial % 4 == 0 ? 0 : random.Decades(-6, 0);
    CheckAgainstBisection(levels, {rank * random.Decades(-2, 0), 0, noise});
    CheckAgainstBisection(levels, {rank * random.Decades(-2, 2), random.Decades(-45, 3), noise});
    CheckAgainstBisection(levels, {rank, random.Decades(-60, -40), noise});
  }
}

TEST_CASE("Twelve digits hold when the samples exactly fill the modes above a gap") {
  std::vector<Level> levels = RandomSpectra(7).Levels(200, 1);
  const double above = Spectrum(levels).rank();
  levels.push_back({1e-40, 0.1, 1000});
  CheckAgainstBisection(levels, {above, 0, 0.01});
  CheckAgainstBisection(levels, {above, 1e-30, 0});
}

}  // namespace
}  // namespace replicurve::testing
