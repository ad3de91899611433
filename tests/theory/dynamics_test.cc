// Gradient flow, covariate shift and scaling laws.

#include <Eigen/Cholesky>
#include <numbers>

#include "replicurve/covariance.h"
#include "replicurve/estimate.h"
#include "replicurve/shift.h"
#include "replicurve/simulation.h"
#include "replicurve/solver.h"
#include "tests/agreement.h"
#include "validation/data/random_stream.h"

namespace replicurve::testing {
namespace {

TEST_CASE("Gradient flow has its check values") {
  // Those on isotropic features are integrals over Marchenko and Pastur's law.
  const std::string power_law = "--power-law 1.5,2 --modes 400 --noise 0.1 --samples 100 --time ";
  const auto [options, test, train] = GENERATE_REF(table<std::string, double, double>({
      {power_law + "1", 0.6957427440, 0.6628425774},
      {power_law + "10", 0.2397161957, 0.1885198176},
      {power_law + "100", 0.1608249127, 0.0609634547},
      {power_law + "1000", 0.1881794949, 0.0052478921},
      {power_law + "1e6", 0.2129816385, 0},
      {power_law + "1e12", 0.2129816385, 0},
      {"--isotropic 100 --noise 0.25 --samples 200 --time 100", 0.5579319960, 0.2776805627},
      {"--isotropic 100 --noise 0.25 --samples 100 --time 1e5", 5.3639146866, 0.0031569707},
      {"--isotropic 200 --noise 0.25 --samples 100 --time 2000", 0.9882507812, 0.0001887501},
      {"--isotropic 200 --noise 0.25 --samples 100 --time 0", 1.25, 1.25},
  }));
  CAPTURE(options);
  CHECK_THAT(First("test_mse", "predict " + options), WithinAbs(test, 1e-9));
  CHECK_THAT(First("train_mse", "predict " + options), WithinAbs(train, 1e-9));
}

TEST_CASE("The best stop beats every other, and without noise it is never") {
  const std::vector<double> errors = Run("predict --power-law 1.5,2 --width 300 --noise 0.1 "
                                         "--samples 200 --time best,log:0.1:1e9:200")
                                         .table.Numbers("test_mse");
  CHECK(errors.front() == std::ranges::min(errors));
  CHECK(std::isinf(First("time", "predict --isotropic 100 --samples 200 --time best")));
}

TEST_CASE("Gradient flow agrees with the real flow") {
  CheckAgainstSimulation(GENERATE(
      "--power-law 1.5,2 --noise 0.1 --ridge 0,0.1 --samples 150 --time 1,100,best,1e6",
      "--isotropic 150 --width 200 --activation erf --noise 0.1 --samples 150 --time 10,1e3",
      "--sphere 30 --kernel ntk --noise 0.1 --samples 200 --time 10,300"));
}

TEST_CASE("A shifted spectrum is matched to the rows as they were given") {
  const TemporaryFolder folder;
  WriteFile("train.csv", "Eigenvalue,power,multiplicity\n0.001,0.5,100\n0.01,1,50\n");
  WriteFile("same.txt", "0.001\n0.01\n");
  WriteFile("shifted.txt", "0.01\n0.001\n");
  const std::string problem =
      "--spectrum train.csv --noise 0.1 --ridge 0,0.05 --samples 80,400 --test-spectrum ";
  CHECK_THAT(First("shifted_mse", "predict " + problem + "same.txt"),
             WithinRel(First("test_mse", "predict " + problem + "same.txt"), 1e-13));
  CHECK(First("shifted_mse", "predict " + problem + "train.csv") ==
        First("shifted_mse", "predict " + problem + "same.txt"));
  CheckAgainstSimulation(problem + "shifted.txt");
}

TEST_CASE("An isotropic source takes a test eigenvalue for each mode") {
  const TemporaryFolder folder;
  WriteFile("modes.txt", "0.5\n1\n2\n4.5\n");
  const std::string command = "predict --isotropic 4 --samples 2 --test-spectrum modes.txt";
  CHECK_THAT(
      First("shifted_mse", command),
      WithinRel(2 * First("test_mse", command) / First("eigenvalue", "spectrum --isotropic 4"),
                1e-13));
}

TEST_CASE("The best stop is found where the end of training is out of range") {
  const std::string problem = "predict --sphere 2 --kernel rbf --noise 0.1 --samples 1000 --time ";
  const Table scan = Run(problem + "log:1:1e6:300").table;
  const double least = std::ranges::min(scan.Numbers("test_mse"));
  CHECK(First("test_mse", problem + "best") <= least);
  CHECK_THAT(First("test_mse", problem + "best"), WithinRel(least, 1e-5));
}

TEST_CASE("A test covariance matches students trained in the original coordinates") {
  RandomStream random(6, 0);
  const Eigen::MatrixXd training = random.NormalMatrix(80, 70) / 75;  // Singular.
  const Eigen::MatrixXd test = random.NormalMatrix(80, 120) / 100;
  const Eigen::VectorXd teacher = random.NormalMatrix(80, 1);
  Estimate measured;
  for (int trial = 0; trial < 200; ++trial) {
    const Eigen::MatrixXd x = training * random.NormalMatrix(70, 100);
    const Eigen::MatrixXd normal = x * x.transpose() + 0.3 * Eigen::MatrixXd::Identity(80, 80);
    measured.Add((test.transpose() * (normal.llt().solve(x * (x.transpose() * teacher)) - teacher))
                     .squaredNorm());
  }
  const Eigen::MatrixXd covariance = training * training.transpose();
  const Experiment experiment{
      SpectrumOfCovariance(covariance, teacher),
      {{.samples = 100,
        .ridge = 0.3,
        .shift = std::make_shared<CovariateShift>(covariance, teacher, test * test.transpose())}}};
  const auto near = WithinAbs(measured.mean(), 5 * measured.standard_error());
  CHECK_THAT(Solver(experiment.spectrum).Solve(experiment.problems[0]).shifted_mse, near);
  CHECK_THAT(Simulate({&experiment, 1}, {.trials = 400}).measurements[0][0].shifted_mse.mean(),
             near);
}

TEST_CASE("No shift changes nothing, however the features are scaled") {
  constexpr Eigen::Index kSize = 12;
  const Eigen::Index rank = GENERATE(12, 9);
  const Eigen::VectorXd scales = Eigen::VectorXd::LinSpaced(kSize, 0, -16).array().exp();
  const Eigen::MatrixXd factor = scales.asDiagonal() * RandomStream(5, 0).NormalMatrix(kSize, rank);
  const Eigen::MatrixXd covariance = factor * factor.transpose();
  const Eigen::VectorXd teacher = scales.cwiseInverse();
  const Solution solution =
      Solver(SpectrumOfCovariance(covariance, teacher))
          .Solve({.samples = 24,
                  .noise = 0.01,
                  .shift = std::make_shared<CovariateShift>(covariance, teacher, covariance)});
  CHECK_THAT(solution.shifted_mse, WithinRel(solution.test_mse, 1e-10));
}

TEST_CASE("Local exponents tend to the predicted ones") {
  const std::string options =
      GENERATE("1.5/2.2/9 --noise 0,0.1 --ridge 0,1,best --samples 1e30 --exponent samples",
               "1.5/2.2/9 --samples 1e40 --width 1e12 --exponent width",
               "1.5/2.2 --samples 1e40 --time 1e15 --exponent time",
               "2 --samples 1e40 --width 100 --time 1e15 --exponent time");
  const Table table = Run("predict --power-law 1.5/3," + options).table;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    CAPTURE(options, row);
    CHECK_THAT(table.Numbers("local_exponent")[row],
               WithinAbs(table.Numbers("asymptotic_exponent")[row], 0.01));
  }
}

TEST_CASE("With plentiful samples each mode of a flow decays at its own rate, however far") {
  const Spectrum spectrum = Spectrum::PowerLaw(1.5, 6);
  for (const double time : {1e3, 1e5, 1e6}) {
    double exact = 0;
    for (int k = 3000000; k > 0; --k)
      exact += std::exp(-6 * std::log(k) - 2 * time / (k * std::sqrt(k)));
    const Solution noisy =
        Solver(spectrum).Solve({.samples = 1e40, .noise = 1, .student = Flow{time}});
    CHECK_THAT(noisy.excess_mse, WithinRel(exact, 1e-5));
    CHECK_THAT(Solver(spectrum).Solve({.samples = 1e40, .student = Flow{time}}).train_mse,
               WithinRel(exact, 1e-5));
  }
}

TEST_CASE("A flow's exponential decay keeps its digits") {
  // Without noise the errors are integrals of exp(-2 x time) over Marchenko and Pastur's law.
  const double samples = GENERATE(25.0, 400.0);
  const double time = GENERATE(1e3, 1e4, 6e4);
  const double ratio = 100 / samples;
  double excess = std::max(1 - 1 / ratio, 0.0);
  double train = 0;
  for (int i = 1; i < 2000; ++i) {
    const double angle = i * std::numbers::pi / 2000;
    const double x = 1 + ratio - 2 * std::sqrt(ratio) * std::cos(angle);
    const double left = std::pow(std::sin(angle), 2) / (1000 * x) * std::exp(-2 * x * time / 100);
    excess += left;
    train += x * left;
  }
  const Solution flow =
      Solver(Spectrum::Isotropic(100)).Solve({.samples = samples, .student = Flow{time}});
  CAPTURE(samples, time);
  CHECK_THAT(flow.excess_mse, WithinRel(excess, 1e-8));
  CHECK_THAT(flow.train_mse, WithinRel(train, 1e-8));
}

TEST_CASE("A flow's error that rounding hides is not given") {
  const Solution solution =
      Solver(Spectrum::PowerLaw(1.5, 20)).Solve({.samples = 1e100, .student = Flow{1e12}});
  CHECK(solution.status == Status::kOutOfRange);
}

TEST_CASE("The local exponent is the slope of the simulated curve") {
  const Table table =
      Run("validate --power-law 1.5,2 --samples 100,200,400 --exponent samples --trials 40").table;
  const std::vector<double>& errors = table.Numbers("excess_mse_sim");
  CHECK_THAT(std::log(errors[0] / errors[2]) / std::log(4),
             WithinAbs(table.Numbers("local_exponent")[1], 0.05));
}

}  // namespace
}  // namespace replicurve::testing
