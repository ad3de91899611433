#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "base/normal.h"
#include "tests/agreement.h"

namespace replicurve::testing {
namespace {

TEST_CASE("A width ratio is a width per dimension") {
  const std::string command = "predict --isotropic 200 --activation erf --noise 0.1 --samples 300 ";
  CHECK(First("test_mse", command + "--width-ratio 1.1") ==
        First("test_mse", command + "--width 220"));
  CHECK_THAT(Refusal([] { Run("predict --power-law 2,2 --samples 9 --width-ratio 2"); }),
             Mentions("finite spectrum"));
  CHECK_THAT(Refusal([] { Run("predict --isotropic 9 --samples 9 --width-ratio 0.1"); }),
             Mentions("less than one feature"));
}

TEST_CASE("Infinitely many features are their inputs, with a ridge") {
  // ReLU has the slope 1/2, and leaves the variance 1/4 - 1 / (2 pi).
  const std::string command = "predict --isotropic 400 --samples 300 ";
  const double ridge = 4 * (0.1 + 0.25 - 0.5 / std::numbers::pi);
  CHECK_THAT(First("test_mse", command + "--activation relu --width inf --ridge 0.1"),
             WithinRel(First("test_mse", command + fmt::format("--ridge {}", ridge)), 1e-11));
  for (const auto& [student, column] :
       {std::pair("--loss logistic --ridge 0.1", "test_loss"), {"--time 1e5", "train_mse"}}) {
    const std::string features = fmt::format("{}{} --activation relu --width ", command, student);
    CHECK_THAT(First(column, features + "inf"), WithinRel(First(column, features + "1e14"), 1e-6));
  }
  CheckAgainstSimulation(
      "--isotropic 150 --noise 0.1 --activation relu --width inf --depth 2 --ridge 0.01 "
      "--samples 100 --trials 8");
}

TEST_CASE("Formulas for the activation and the kernel sweep, and agree with real students") {
  const std::string command = "predict --isotropic 400 --width 300 --samples 200 ";
  const Table leaky = Run(command + "--activation-formula max(u,a*u) --set a=0,1").table;
  CHECK_THAT(leaky.Numbers("test_mse")[0],
             WithinRel(First("test_mse", command + "--activation relu"), 1e-12));
  CHECK_THAT(leaky.Numbers("test_mse")[1], WithinRel(First("test_mse", command), 1e-12));
  CheckAgainstSimulation(
      "--isotropic 150 --width 200 --activation-formula max(u-0.5,0) --ridge 0.01 --samples 100");
  CheckAgainstSimulation(
      "--sphere 30 --kernel-formula 1/(1+r^2/s) --set s=30,100 --noise 0.1 --ridge 0.1 "
      "--samples 100");
}

TEST_CASE("Random features are separable up to their threshold") {
  // Random labels have Cover's 2 samples a feature. A projection to half the dimensions hides half
  // of the teacher.
  CHECK_THAT(
      First("sample_ratio", "threshold separability --flip 0.5 --width-ratio 3 --activation erf"),
      WithinRel(6, 1e-10));
  CHECK_THAT(First("sample_ratio", "threshold separability --width-ratio 0.5"),
             WithinRel(First("sample_ratio", "threshold separability --noise 1") / 2, 1e-10));
  const std::string features = " --activation sign --width-ratio 1";
  const double threshold = First("sample_ratio", "threshold separability" + features);
  const std::vector errors =
      Run(fmt::format("validate --isotropic 120 --loss logistic --trials 3 --sample-ratio {},{}{}",
                      0.75 * threshold, 1.25 * threshold, features))
          .table.Numbers("train_error_rate_sim");
  CHECK(errors[0] == 0);
  CHECK(errors[1] > 0.02);
}

TEST_CASE("The Bayes-optimal student on a mixture has Mignacco's error") {
  // With 2 samples a dimension and the separation 1.5, q = 1.5^4 / (1.5^2 + 1 / 2).
  const double q = 5.0625 / 2.75;
  const double b = std::log(0.25) / 2;
  CHECK_THAT(
      First("test_error_rate",
            "predict --isotropic 100 --mixture 1.5 --balance 0.2 --bayes --sample-ratio 2"),
      WithinRel(0.2 * NormalCdf(-(q + b) / std::sqrt(q)) + 0.8 * NormalCdf((b - q) / std::sqrt(q)),
                1e-10));
  // Random labels leave a spiked covariance, which shows from n / D = 1 / separation^4 on.
  const std::vector overlaps =
      Run("predict --isotropic 100 --mixture 0.5 --flip 0.5 --bayes --sample-ratio 15.9,16.1")
          .table.Numbers("q");
  CHECK(overlaps[0] == 0);
  CHECK(overlaps[1] > 1e-4);
  CheckAgainstSimulation(
      "--isotropic 400 --mixture 1.5 --balance 0.2 --flip 0.2 --bayes --samples 200,800");
}

TEST_CASE("The Bayes-optimal student on random features takes what they hide for noise") {
  // Linear features at half the dimension give 50 of the 100 weights.
  const std::string command = "predict --bayes --teacher sign --samples 130 ";
  for (const std::string column : {"test_error_rate", "q", "free_energy"}) {
    CHECK_THAT(First(column, command + "--isotropic 100 --width 50"),
               WithinRel(First(column, command + "--isotropic 50 --signal 0.5 --noise 0.5"), 1e-9));
  }
  const std::string relu = "--isotropic 150 --teacher sign --activation relu --width-ratio 1.5 ";
  CHECK(First("test_error_rate", "predict " + relu + "--samples 400 --bayes") <
        First("test_error_rate", "predict " + relu + "--samples 400 --loss logistic --ridge best"));
  CheckAgainstSimulation(relu + "--samples 400 --bayes");
  CheckAgainstSimulation(
      "--power-law 1.5,2 --modes 200 --noise 0.1 --width 30 --samples 300 --bayes");
  CHECK_THAT(Refusal([&] { Run("predict " + relu + "--samples 9 --bayes --depth 2"); }),
             Mentions("more than one layer"));
}

TEST_CASE("Power that no feature holds is noise to the Bayes-optimal evidence") {
  const TemporaryFolder folder;
  WriteFile("hidden.csv", "eigenvalue,power,multiplicity\n0.01,1,100\n0,0.5,1\n");
  CHECK_THAT(
      First("free_energy", "predict --spectrum hidden.csv --bayes --samples 300"),
      WithinRel(First("free_energy", "predict --isotropic 100 --noise 0.5 --bayes --samples 300"),
                1e-10));
}

}  // namespace
}  // namespace replicurve::testing
