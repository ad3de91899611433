// The ends of the ridge, for students that the general equations solve.

#include <numbers>

#include "base/normal.h"
#include "replicurve/kernel.h"
#include "replicurve/shift.h"
#include "replicurve/solver.h"
#include "tests/agreement.h"

namespace replicurve::testing {
namespace {

TEST_CASE("Without a ridge a Gibbs classifier has Gardner's volume, up to the capacity") {
  // The least over q of a E ln H(z sqrt(q / (1 - q))) + q / (2 - 2q) + ln(1 - q) / 2, over -a.
  const std::string loss = GENERATE("hinge", "logistic");
  const std::vector<double> energies =
      Run("predict --isotropic 100 --flip 0.5 --temperature 2 --samples 100,199 --loss " + loss)
          .table.Numbers("free_energy");
  CHECK_THAT(energies[0], WithinRel(2 * 0.8558205967148, 1e-9));
  CHECK_THAT(energies[1], WithinRel(2 * 2.6885331376704, 1e-9));
}

TEST_CASE("Near separability a Gibbs student at ridge 0 is the limit of small ridges") {
  const std::string command =
      "predict --isotropic 100 --flip 0.1 --loss hinge --temperature 1 --samples 290";
  CHECK_THAT(First("test_error_rate", command),
             WithinRel(First("test_error_rate", command + " --ridge 1e-14"), 1e-6));
}

TEST_CASE("A Gibbs regression that can fit its data is the limit of small ridges") {
  const std::string loss = GENERATE("square", "huber", "absolute");
  const std::string command =
      "predict --isotropic 100 --teacher sign --temperature 0.5 --samples 60 --loss " + loss;
  const Table limit = Run(command).table;
  const Table near = Run(command + " --ridge 1e-12").table;
  for (const Column& column : limit.columns) {
    if (column.numbers.empty() || column.name == "ridge" || column.name == "residual") continue;
    CAPTURE(loss, column.name);
    if (std::isinf(column.numbers[0])) continue;
    CHECK_THAT(column.numbers[0], WithinRel(near.Numbers(column.name)[0], 1e-5));
  }
  CheckAgainstSimulation(command.substr(command.find(' ') + 1));
}

TEST_CASE("Its outputs on the data have the weight exp(-loss / T), at the rank too") {
  const Table table =
      Run("predict --isotropic 100 --teacher sign --temperature 0.25 --samples 50,100").table;
  for (const std::size_t row : {0, 1}) {
    CHECK(table.Numbers("test_error_rate")[row] == 0.5);
    CHECK_THAT(table.Numbers("train_mse")[row], WithinRel(0.25, 1e-12));
    CHECK_THAT(table.Numbers("train_error_rate")[row], WithinRel(NormalCdf(-2.0), 1e-12));
  }
  CHECK(std::isinf(First("test_mse", "predict --isotropic 100 --temperature 1 --samples 100")));
}

TEST_CASE("At the rank the mean student is that of least squares") {
  CHECK_THAT(First("m", "predict --isotropic 100 --teacher sign --loss huber --samples 100"),
             WithinRel(std::sqrt(2 / std::numbers::pi), 1e-9));
  CHECK_THAT(First("intercept", "predict --isotropic 100 --teacher abs --intercept --samples 100"),
             WithinRel(std::sqrt(2 / std::numbers::pi), 1e-9));
}

TEST_CASE("An infinite ridge leaves the best constant") {
  // For the absolute loss that is the median of |z|.
  constexpr double kMedian = 0.6744897501960817;
  const Table table = Run("predict --isotropic 1000 --teacher abs --loss absolute --intercept "
                          "--samples 250 --ridge best")
                          .table;
  CHECK(std::isinf(table.Numbers("ridge")[0]));
  CHECK_THAT(table.Numbers("test_mse")[0],
             WithinRel(1 + kMedian * (kMedian - 2 * std::sqrt(2 / std::numbers::pi)), 1e-12));
  CHECK(First("test_error_rate",
              "predict --isotropic 100 --loss hinge --temperature 1 --ridge inf --samples 50") ==
        0.5);
}

TEST_CASE("A logistic student of logit labels does best at its posterior's own ridge") {
  // At T = 1 and ridge 1 the posterior is Bayes', whose mean has the least error of all.
  const std::string model = "predict --isotropic 100 --teacher logit --samples 200 ";
  const std::string gibbs = model + "--loss logistic --temperature ";
  CHECK_THAT(First("posterior_mean_error_rate", gibbs + "1 --ridge 1"),
             WithinRel(First("test_error_rate", model + "--bayes"), 1e-9));
  const std::vector<double> errors =
      Run(gibbs + "0.1 --ridge best,0.03,0.1,0.3,1").table.Numbers("test_error_rate");
  CHECK(errors.front() == std::ranges::min(errors));
}

TEST_CASE("SolveSaddlePoint keeps a training time, an ensemble and a shift") {
  const Spectrum spectrum = Spectrum::Isotropic(100);
  Problem problem{.samples = 200, .noise = 0.25, .student = Flow{100}};
  // An integral over Marchenko and Pastur's law.
  CHECK_THAT(Solver(spectrum).SolveSaddlePoint(problem).test_mse, WithinRel(0.5579319960, 1e-9));

  // Least squares has the excess error noise D / (n - D), which doubled eigenvalues double.
  problem = {.samples = 200,
             .noise = 0.25,
             .shift = std::make_shared<CovariateShift>(spectrum, std::vector{0.02})};
  CHECK_THAT(Solver(spectrum).SolveSaddlePoint(problem).shifted_mse, WithinRel(0.75, 1e-12));

  Solver features(FeatureSpectrum(spectrum, {50}));
  problem = {.samples = 200, .ensemble = 4};
  CHECK(features.SolveSaddlePoint(problem).test_mse < 0.6 * features.Solve({200}).test_mse);
}

}  // namespace
}  // namespace replicurve::testing
