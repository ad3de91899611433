#include "replicurve/simulation.h"

#include <atomic>

#include "tests/testing.h"
#include "theory/ridge/square_loss.h"
#include "validation/data/finite_levels.h"

namespace replicurve::testing {
namespace {

Measurement Measure(const Spectrum& spectrum, const Problem& problem, std::size_t trials) {
  const std::vector<Experiment> experiments = {{spectrum, {problem}}};
  return Simulate(experiments, {.trials = trials}).measurements[0][0];
}

void CheckMean(const Estimate& estimate, double exact) {
  CHECK_THAT(estimate.mean(), WithinAbs(exact, 4 * estimate.standard_error()));
  CHECK(estimate.standard_error() < 0.02 * exact);
}

TEST_CASE("Least squares has its exact finite-size errors") {
  // From the mean of an inverse Wishart matrix; the theory's 1/3 is ten standard errors away.
  const Measurement measured = Measure(Spectrum::Isotropic(10), {40, 0, 0.25}, 30000);
  CheckMean(measured.test_mse, 0.25 * 39 / 29);
  CheckMean(measured.train_mse, 0.25 * 30 / 40);
  CheckMean(measured.variance, 0.25 * 10 / 29);
  CHECK_THAT(measured.bias.mean(), WithinAbs(0, 4 * measured.bias.standard_error()));
}

TEST_CASE("A level wider than the sample is drawn exactly") {
  for (const double dimension : {21.0, 22.0, 40.0, 1e9}) {
    const Measurement measured =
        Measure(Spectrum::Isotropic(dimension), {dimension < 30 ? 10.0 : 20.0, 0, 0.5}, 4000);
    const double n = dimension < 30 ? 10 : 20;
    const double missed = 1 - n / dimension;
    CheckMean(measured.excess_mse, missed + 0.5 * n / (dimension - n - 1));
    CheckMean(measured.bias, missed * missed);
  }
}

TEST_CASE("Simulation agrees with the theory on every kind of source") {
  const TemporaryFolder folder;
  WriteFile("levels.csv", "0.1,1,10\n1e-4,0.3,200\n1e-8,0.1,4000\n0,0.05,1\n");
  const std::string source =
      GENERATE("--isotropic 300", "--power-law 1.2,1.5", "--power-law 6,3 --modes 500",
               "--spectrum levels.csv --signal 2");
  const Result result = Run("validate " + source +
                            " --noise 0,0.1 --ridge 0,0.01,best --samples 120,400 --trials 40");
  CAPTURE(source);
  CHECK_THAT(result.verdict, !Mentions("disagreement"));
  const Table& table = result.table;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    CHECK_THAT(table.Numbers("test_mse_sim")[row],
               WithinRel(table.Numbers("test_mse")[row], 0.02) ||
                   WithinAbs(table.Numbers("test_mse")[row],
                             4 * table.Numbers("test_mse_sem")[row] + 1e-20));
  }
}

TEST_CASE("The error of each mode is measured too") {
  const Table table =
      Run("validate --power-law 1.5,2 --ridge 0.01 --samples 150 --by-mode 3,40,700 --trials 300")
          .table;
  REQUIRE(table.rows() == 3);
  for (const double z : table.Numbers("mode_mse_z")) CHECK(std::abs(z) < 4);
}

TEST_CASE("The levels that stand for an infinite tail change the error by less than 0.03%") {
  for (const double a : {1.02, 1.3, 2.0, 5.0}) {
    for (const double b : {1.02, 1.5, 4.0}) {
      const Spectrum whole = Spectrum::PowerLaw(a, b);
      for (const double n : {10, 300, 5000}) {
        const Spectrum folded(FiniteLevels(whole, static_cast<std::size_t>(ListedLevels(n))));
        CAPTURE(a, b, n);
        CHECK_THAT(SolveSquareLoss(folded, {n}).test_mse,
                   WithinRel(SolveSquareLoss(whole, {n}).test_mse, 3e-4));
      }
    }
  }
}

TEST_CASE("A seed gives the same numbers on any number of threads") {
  const auto simulated = [](const std::string& options) {
    return Run("validate --power-law 1.5,2 --noise 0.1 --samples 20,90 --trials 11 " + options)
        .table;
  };
  const Table serial = simulated("--threads 1");
  const Table parallel = simulated("--threads 5");
  for (const Column& column : serial.columns)
    CHECK(column.numbers == parallel.Find(column.name)->numbers);
  CHECK(simulated("--seed 1").Numbers("test_mse_sim") != serial.Numbers("test_mse_sim"));
}

TEST_CASE("An interruption leaves the result of a shorter run") {
  const std::string command = "validate --isotropic 30 --noise 0.1 --samples 20,90 --trials ";
  std::atomic<std::size_t> finished = 0;
  const Result stopped =
      Run(command + "1e9", {.progress = [&](std::size_t done, std::size_t) { finished = done; },
                            .interrupted = [&] { return finished >= 7; }});
  CHECK_THAT(stopped.failures.at(0), Mentions("interrupted after " + std::to_string(finished)));
  CHECK(stopped.table.Numbers("bias_sim") ==
        Run(command + std::to_string(finished)).table.Numbers("bias_sim"));
}

}  // namespace
}  // namespace replicurve::testing
