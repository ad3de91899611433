#include <numbers>

#include "base/numbers.h"
#include "tests/testing.h"

namespace replicurve::testing {
namespace {

TEST_CASE("Bayes-optimal errors match tramp's") {
  const std::string command = "predict --isotropic 1000 --teacher sign --bayes ";
  CHECK_THAT(First("test_error_rate", command + "--samples 500"), WithinRel(0.32239533961, 1e-8));
  CHECK_THAT(First("test_error_rate", command + "--samples 10000"),
             WithinRel(0.043573203966, 1e-8));
  CHECK_THAT(First("test_error_rate", command + "--prior binary --samples 1000"),
             WithinRel(0.23062608674, 1e-8));
}

TEST_CASE("With Gaussian weights and noise, Bayes is a Gaussian process") {
  const std::string problem = "predict --power-law 1.5,1.5 --noise 0.2 --samples 70 ";
  const std::string process = problem + "--ridge 0.2 --temperature 0.2";
  CHECK_THAT(First("test_mse", problem + "--bayes"),
             WithinRel(First("posterior_mean_mse", process), 1e-9));
  const double evidence =
      First("free_energy", process) / 0.2 + std::log(2 * std::numbers::pi * 0.2) / 2;
  CHECK_THAT(First("free_energy", problem + "--bayes"), WithinRel(evidence, 1e-9));
}

TEST_CASE("No other student beats the Bayes-optimal one") {
  const auto [labels, student, column] = GENERATE(table<std::string, std::string, std::string>(
      {{"--teacher logit --signal 4", "--loss logistic", "test_error_rate"},
       {"--teacher sign --flip 0.1", "--loss hinge", "test_error_rate"},
       {"--noise 0.1 --outliers 0.2 --outlier-noise 9", "--loss huber", "test_mse"},
       {"--noise 0.01 --density 0.1", "--l1 0.1", "test_mse"},
       {"--teacher abs", "--intercept", "test_mse"}}));
  for (const std::string size : {"20", "100", "1000"}) {
    std::string command = "predict --isotropic 100 --samples " + size;
    command += " " + labels + " ";
    CAPTURE(command);
    const double optimal = First(column, command + "--bayes");
    CHECK(optimal <= First(column, command.append(student).append(" --ridge best")) * (1 + 1e-9));
  }
}

TEST_CASE("Both branches of the binary perceptron are reported, and the free energy picks") {
  const Table table =
      Run("predict --isotropic 100 --teacher sign --prior binary --bayes --samples 120,140,160")
          .table;
  CHECK(table.Find("branch")->words ==
        std::vector<std::string>{"uninformed", "informed", "unique"});
  CHECK(table.Numbers("test_error_rate")[0] == table.Numbers("uninformed_error_rate")[0]);
  CHECK(table.Numbers("test_error_rate")[1] == 0);
  CHECK(table.Numbers("uninformed_error_rate")[1] > 0.1);
  CHECK_THAT(table.Numbers("informed_free_energy")[1], WithinRel(std::numbers::ln2 / 1.4, 1e-12));
}

TEST_CASE("Thresholds have their published values") {
  const auto [options, expected, tolerance] = GENERATE(table<std::string, double, double>({
      {"capacity", 2, 1e-14},
      {"capacity --prior binary", 0.8330786, 1e-7},
      {"separability --flip 0.5", 2, 1e-12},
      {"separability --teacher logit --signal 5", 3.07136050427888,
       1e-13},  // Recomputed in 20 digits.

      {"information --teacher sign --prior binary", 1.24468399, 1e-8},
      {"algorithmic --teacher sign --prior binary", 1.49263182, 1e-8},
      {"information --density 0.3", 0.3, 1e-12},
      {"information --teacher abs", 1, 1e-12},
      {"algorithmic --teacher abs", 1.128, 1e-3},
      {"weak-recovery --teacher abs", 0.5, 1e-12},
      {"weak-recovery --teacher abs --noise 1", 2, 1e-12},  // (1 + noise)^2 / 2
      {"weak-recovery --teacher sign", 0, 0},
      {"l1-recovery --density 0.192844833", 0.5, 1e-8},
  }));
  CAPTURE(options);
  CHECK_THAT(First("sample_ratio", "threshold " + options), WithinRel(expected, tolerance));
}

TEST_CASE("On a kernel of infinite rank, Bayes has only the target's modes to learn") {
  // Ten linear equations fix a linear target in ten dimensions, and four leave 6 / 10 of it.
  const std::string kernel = GENERATE("laplace", "rbf", "ntk");
  const std::vector<double> errors =
      Run("predict --sphere 10 --bayes --samples 4,100 --kernel " + kernel).table.Numbers("mmse");
  CHECK_THAT(errors[0], WithinRel(0.6, 1e-10));
  CHECK(errors[1] == 0);
}

TEST_CASE("Thresholds are where the curves change") {
  CHECK(First("sample_ratio", "threshold separability") == kInfinity);
  CHECK(Run("threshold information --teacher sign").table.Find("status")->words[0] ==
        "no-transition");
  const auto around = [](const std::string& threshold, const std::string& curve,
                         const std::string& column) {
    const double ratio = First("sample_ratio", "threshold " + threshold);
    return Run("predict --isotropic 100 " + curve + " --sample-ratio " +
               std::to_string(0.99 * ratio) + "," + std::to_string(1.01 * ratio))
        .table.Numbers(column);
  };
  const std::string mixture = "--mixture 1 --balance 0.2 --intercept";
  const auto loss =
      around("separability " + mixture, mixture + " --loss hinge --ridge 1e-9", "train_loss");
  CHECK((loss[0] < 1e-9 && loss[1] > 1e-3));
  const auto lasso = around("l1-recovery --density 0.2", "--density 0.2 --l1 1e-8", "test_mse");
  CHECK((lasso[0] > 1e-5 && lasso[1] < 1e-10));
  const auto sparse =
      around("algorithmic --density 0.2", "--density 0.2 --bayes", "uninformed_mmse");
  CHECK((sparse[0] > 1e-2 && sparse[1] == 0));
}

}  // namespace
}  // namespace replicurve::testing
