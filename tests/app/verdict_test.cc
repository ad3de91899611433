#include "app/report/verdict.h"

#include "tests/testing.h"

namespace replicurve::testing {
namespace {

// Against a theory of 1, with a standard error of 0.001.
Comparison Measuring(double mean, double spare_samples, double scale = 1) {
  Comparison comparison{.column = "test_mse",
                        .scale = scale,
                        .theory = 1,
                        .scatter = {1, 0, 0},
                        .spare_samples = scale * spare_samples};
  for (int i = 0; i < 100; ++i) comparison.measured.Add(mean + (i % 2 == 0 ? 0.01 : -0.01));
  return comparison;
}

std::string VerdictOn(const std::vector<Comparison>& comparisons) {
  const std::string line = Verdict(comparisons, [](std::size_t /*point*/) { return "here"; });
  return line.substr(0, line.find(':'));
}

TEST_CASE("The verdict tells a finite-size shift from a disagreement") {
  CHECK(VerdictOn({Measuring(1.001, 1000)}) == "agreement");
  CHECK(VerdictOn({Measuring(1.05, 30)}) == "finite-size shift");
  CHECK(VerdictOn({Measuring(1.05, 1000)}) == "disagreement");
  CHECK(VerdictOn({Measuring(1.05, 20), Measuring(1.0125, 20, 4)}) == "finite-size shift");
  CHECK(VerdictOn({Measuring(1.05, 20), Measuring(1.05, 20, 4)}) == "disagreement");
  CHECK(VerdictOn({Comparison{}}) == "inconclusive");
}

TEST_CASE("Trials that do not scatter have a count's standard error, or no z") {
  Comparison same{.column = "train_loss", .theory = 0.01, .spare_samples = 1e4};
  for (int i = 0; i < 11; ++i) same.measured.Add(0);
  CHECK(std::isnan(same.Score()));
  CHECK(VerdictOn({same}) == "disagreement");
  // None of 11 times 9 points, each of which has the chance 0.01.
  same.scatter.quantum = 1.0 / 9;
  CHECK_THAT(same.Score(), WithinRel(-1, 1e-12));
  CHECK(VerdictOn({same}) == "agreement");
}

TEST_CASE("A real finite-size shift is recognised, and shrinks with the scale") {
  const std::string command = "validate --isotropic 10 --noise 1 --samples 25 --trials 4000";
  CHECK_THAT(Run(command).verdict, Mentions("finite-size shift") && Mentions("--scale 1,4"));
  const Result scaled = Run(command + " --scale 1,4");
  CHECK_THAT(scaled.verdict, Mentions("finite-size shift") && Mentions("at scale 4"));
  const Table& table = scaled.table;
  CHECK(table.Numbers("test_mse")[1] == table.Numbers("test_mse")[0]);
  CHECK_THAT(table.Numbers("test_mse_sim")[1],
             WithinAbs(99.0 / 59, 4 * table.Numbers("test_mse_sem")[1]));
}

TEST_CASE("Skewed errors, rounding and divergences raise no alarm") {
  for (int seed = 0; seed < 10; ++seed) {
    CHECK_THAT(
        Run("validate --power-law 1.5,2 --noise 0.01 --samples 60 --by-mode 1:30:30 --seed " +
            std::to_string(seed))
            .verdict,
        Mentions("agreement: all"));
  }
  CHECK_THAT(Run("validate --power-law 16,16 --samples 200").verdict, Mentions("agreement: all"));
  CHECK_THAT(Run("validate --isotropic 20 --noise 1 --samples 20").verdict,
             Mentions("inconclusive"));
}

TEST_CASE("A right theory is not called wrong, even at tiny sizes") {
  for (int seed = 0; seed < 20; ++seed) {
    CHECK_THAT(
        Run("validate --isotropic 1,3,20 --noise 0,0.3 --ridge 0,1e-6,1 --samples 1:40:14 --seed " +
            std::to_string(seed))
            .verdict,
        !Mentions("disagreement"));
  }
}

}  // namespace
}  // namespace replicurve::testing
