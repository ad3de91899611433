#include "theory/ridge/square_loss.h"

#include "base/numbers.h"
#include "replicurve/coverage.h"
#include "tests/random_spectra.h"
#include "tests/testing.h"

namespace replicurve::testing {
namespace {

double TestError(const Spectrum& spectrum, const Problem& problem) {
  return SolveSquareLoss(spectrum, problem).test_mse;
}

double BestError(const Spectrum& spectrum, double samples, double noise) {
  return TestError(spectrum, {samples, BestRidge(spectrum, samples, noise), noise});
}

Spectrum ThreeLevels() { return Spectrum({{0.1, 1, 10}, {1e-4, 0.3, 200}, {1e-8, 0.1, 4000}}); }

TEST_CASE("Ridge 0 is exact on both sides of the interpolation threshold") {
  const Spectrum spectrum = Spectrum::Isotropic(100);
  for (const double n : {1.0, 50.0, 99.0, 100 - 1e-9}) {
    const Solution below = SolveSquareLoss(spectrum, {n, 0, 0.25});
    CHECK_THAT(below.test_mse, WithinRel((100 - n) / 100 + 25 / (100 - n), 1e-13));
    CHECK_THAT(below.bias, WithinRel(Square((100 - n) / 100), 1e-13));
    CHECK(below.train_mse == 0);
  }
  for (const double n : {100 + 1e-9, 101.0, 1e12}) {
    const Solution above = SolveSquareLoss(spectrum, {n, 0, 0.25});
    CHECK_THAT(above.excess_mse, WithinRel(25 / (n - 100), 1e-14));
    CHECK_THAT(above.train_mse, WithinRel(0.25 * (n - 100) / n, 1e-14));
    CHECK_THAT(above.free_energy, WithinRel(above.train_mse / 2, 1e-14));
  }
  CHECK(SolveSquareLoss(spectrum, {100, 0, 0.25}).status == Status::kDiverges);
  CHECK(TestError(spectrum, {100, 0, 0.25}) == kInfinity);
  CHECK(TestError(spectrum, {100, 0, 0}) == 0);
  CHECK_THAT(TestError(spectrum, {100, 1e-12, 0}), WithinRel(4.999999999999e-07, 1e-11));
}

TEST_CASE("The curve matches values from other solvers") {
  // Pehlevan-Group/kernel-generalization, and a sum with a zeta-function tail.
  const Spectrum finite = Spectrum::PowerLaw(1.5, 2, 10000);
  CHECK_THAT(TestError(finite, {10, 1e-3, 0.01}), WithinRel(0.2761740848943, 1e-10));
  CHECK_THAT(SolveSquareLoss(finite, {10, 1e-3, 0.01}).kappa, WithinRel(1.078557979226, 1e-10));
  CHECK_THAT(TestError(finite, {1000, 1e-3, 0.01}), WithinRel(0.01928677842469, 1e-10));
  CHECK_THAT(TestError(Spectrum::PowerLaw(2, 2.5, 10000), {1000}),
             WithinRel(6.632100879228e-05, 1e-10));
  CHECK_THAT(TestError(Spectrum::PowerLaw(1.2, 2), {900, 1e-3, 0.01}),
             WithinRel(0.01807896911763, 1e-9));
  CHECK_THAT(TestError(Spectrum::PowerLaw(1.05, 1.1), {5000}), WithinRel(5.553196775581, 1e-9));
}

TEST_CASE("Scaling the eigenvalues and the ridge together changes no error") {
  RandomSpectra random(3);
  const std::vector<Level> levels = random.Levels(300, 20);
  for (const double scale : {1e-250, 1e-30, 1e30, 1e250}) {
    std::vector<Level> scaled(levels.rbegin(), levels.rend());
    for (Level& level : scaled) level.eigenvalue *= scale;
    scaled.push_back({0, 0, 5});
    for (const double ridge : {0.0, 1e-12, 10.0}) {
      const double n = random.Decades(0, 4);
      CHECK_THAT(TestError(Spectrum(scaled), {n, ridge * scale, 0.1}),
                 WithinRel(TestError(Spectrum(levels), {n, ridge, 0.1}), 1e-11));
    }
    CHECK_THAT(BestRidge(Spectrum(scaled), 500, 0.1) / scale,
               WithinRel(BestRidge(Spectrum(levels), 500, 0.1), 1e-9));
  }
}

TEST_CASE("The errors of the levels add up, and the free energy generates the training error") {
  const Spectrum spectrum({{1, 0.5, 3}, {0.01, 0.3, 40}, {0, 0.1}});
  const Problem problem{25, 0.05, 0.2};
  const Solution solution = SolveSquareLoss(spectrum, problem);
  double bias = 0;
  double variance = 0;
  for (const Level& level : spectrum.Levels(3)) {
    bias += ErrorInLevel(level, problem, solution).bias;
    variance += ErrorInLevel(level, problem, solution).variance;
  }
  CHECK_THAT(bias, WithinRel(solution.bias, 1e-14));
  CHECK_THAT(variance, WithinRel(solution.variance, 1e-14));

  // The penalty per sample is d free_energy / d ln ridge.
  const auto energy = [&](double step) {
    return SolveSquareLoss(spectrum, {25, 0.05 * std::exp(step), 0.2}).free_energy;
  };
  const double penalty = (energy(1e-5) - energy(-1e-5)) / 2e-5;
  CHECK_THAT(solution.train_mse / 2 + penalty, WithinRel(solution.free_energy, 1e-9));
}

TEST_CASE("The best ridge reports its limits") {
  const Spectrum isotropic = Spectrum::Isotropic(100);
  for (const double n : {3.0, 100.0, 150.0, 1e7}) {
    CHECK_THAT(BestRidge(isotropic, n, 0.3), WithinRel(0.3, 1e-10));  // noise / signal
    CHECK(BestRidge(isotropic, n, 0) == 0);
  }
  CHECK_THAT(BestRidge(isotropic, 150, 1e-40), WithinRel(1e-40, 1e-10));
  CHECK_THAT(BestRidge(isotropic, 150, 1e40), WithinRel(1e40, 1e-10));
  CHECK(BestRidge(isotropic.WithSignal(0), 150, 0.3) == kInfinity);
  CHECK(BestError(isotropic.WithSignal(0), 150, 0.3) == 0.3);
  CHECK(BestRidge(Spectrum({{1, 1}, {1e-4, 0, 1e4}}), 50, 0.01) == 0);  // The tail is ridge enough.
}

TEST_CASE("The best ridge is the global optimum") {
  RandomSpectra random(4);
  for (int trial = 0; trial < 100; ++trial) {
    const Spectrum spectrum(random.Levels(6, 20));
    const double n = random.Decades(0, 2.7);
    const double noise = random.Decades(-8, 0);
    double least = kInfinity;
    for (int i = -1300; i < 500; ++i) {
      least = std::min(least, TestError(spectrum, {n, std::pow(10, i / 50.0), noise}));
    }
    CAPTURE(trial);
    CHECK(BestError(spectrum, n, noise) <= least * (1 + 1e-12));
  }
}

TEST_CASE("The size for a target is the first crossing of a curve that rises again") {
  // 1 - a + 0.25 / (1 - a), with a = n / 100, falls to 1 at a = 1/2 and then diverges.
  const Spectrum spectrum = Spectrum::Isotropic(100);
  for (const double target : {1.2, 1.001, 1 + 1e-8}) {
    const double expected = 100 * (1 - (target + std::sqrt(target * target - 1)) / 2);
    CHECK_THAT(SamplesForTarget(spectrum, 0, 0.25, target).samples, WithinRel(expected, 1e-10));
  }
  CHECK_THAT(SamplesForTarget(spectrum, 0, 0.25, 0.5).samples, WithinRel(200, 1e-13));
  CHECK(SamplesForTarget(spectrum, 0, 0.25, 2).samples == 0);
  CHECK(SamplesForTarget(spectrum, 0, 0, 0).samples == 100);
  CHECK(SamplesForTarget(spectrum, 0, 0.25, 0.25).status == Status::kUnreachable);
  CHECK(SamplesForTarget(spectrum, {}, 0.25, 0.1).status == Status::kUnreachable);
  CHECK(SamplesForTarget(Spectrum({{1, 1}, {0, 1}}), 1, 0, 0.9).status == Status::kUnreachable);
}

TEST_CASE("No smaller size reaches the target") {
  RandomSpectra random(5);
  for (int trial = 0; trial < 60; ++trial) {
    const Spectrum spectrum = trial % 2 == 0 ? ThreeLevels() : Spectrum::PowerLaw(2, 1.5);
    const double target = 0.05 + random.Decades(-3, 0);
    const std::optional<double> ridge =
        std::array<std::optional<double>, 3>{0, random.Decades(-9, 0), std::nullopt}[trial % 3];
    const auto error = [&](double n) {
      return ridge ? TestError(spectrum, {n, *ridge, 0.05}) : BestError(spectrum, n, 0.05);
    };
    const SampleSize found = SamplesForTarget(spectrum, ridge, 0.05, target);
    CAPTURE(trial, target);
    if (trial % 6 == 3 && target <= 0.1) {  // Interpolating noise on k^-2 doubles it for ever.
      CHECK(found.status == Status::kUnreachable);
      continue;
    }
    REQUIRE(found.status == Status::kOk);
    CHECK_THAT(error(found.samples), WithinRel(target, 1e-10));
    double least = kInfinity;
    for (int i = 1; i < 300; ++i) least = std::min(least, error(found.samples * std::pow(0.97, i)));
    CHECK(least > target);
  }
}

TEST_CASE("A solution beyond double precision is a status, never a number") {
  const Solution solution = SolveSquareLoss(Spectrum::PowerLaw(20, 2), {1e20});
  CHECK(solution.status == Status::kOutOfRange);
  CHECK(std::isnan(solution.test_mse));
  CHECK_THAT(Refusal([] { Check(Spectrum::Isotropic(1), {-1}); }), Mentions("samples"));
}

}  // namespace
}  // namespace replicurve::testing
