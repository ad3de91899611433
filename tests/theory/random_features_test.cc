#include <Eigen/Cholesky>

#include "replicurve/kernel.h"
#include "tests/agreement.h"
#include "validation/data/random_stream.h"

namespace replicurve::testing {
namespace {

TEST_CASE("Random features match other people's solvers") {
  // dkarkada/more-is-better
  const auto errors = Run("predict --power-law 1.5,2 --modes 2000 --width 50,200,1e4 --ridge 1e-3 "
                          "--noise 0.01 --samples 200")
                          .table.Numbers("test_mse");
  CHECK_THAT(errors[0], WithinRel(0.1356108580804, 2e-6));
  CHECK_THAT(errors[1], WithinRel(0.2495080600645, 2e-6));
  CHECK_THAT(errors[2], WithinRel(0.02999760157932, 2e-6));
  // gcm-rust
  CHECK_THAT(First("test_error_rate",
                   "predict --isotropic 250 --width 1000 --activation sign --loss logistic --ridge "
                   "0.01 --samples 750"),
             WithinRel(0.23593322796, 1e-7));
}

TEST_CASE("Least squares on a projection has its closed form") {
  // The features miss 1 - F/D of the teacher, which then acts as noise.
  const std::string command = "predict --isotropic 100 --width 40 --noise 0.1 --samples ";
  CHECK_THAT(First("test_mse", command + "90"), WithinRel(0.7 * 90 / 50, 1e-12));
  CHECK(First("test_mse", command + "40") == std::numeric_limits<double>::infinity());
}

TEST_CASE("The sums of a stack of layers are each other's derivatives") {
  for (const RandomFeatures& features :
       {RandomFeatures{30}, {500, Activation::kLinear, 2}, {80, Activation::kTanh, 2}}) {
    const Spectrum spectrum = FeatureSpectrum(Spectrum::PowerLaw(1, 1.5, 200), features);
    for (const double t : {1e-4, 0.01, 3.0}) {
      const SpectralSums at = spectrum.Sums(t);
      const auto rate = [&](double SpectralSums::*sum) {
        return (spectrum.Sums(t * 1.0001).*sum - spectrum.Sums(t / 1.0001).*sum) /
               (2 * std::log(1.0001));
      };
      CAPTURE(features.width, t);
      CHECK_THAT(rate(&SpectralSums::modes_h), WithinRel(-at.modes_hg, 1e-6));
      CHECK_THAT(rate(&SpectralSums::modes_hh), WithinRel(-2 * at.modes_hhg, 1e-6));
      CHECK_THAT(rate(&SpectralSums::power_hh), WithinRel(-2 * at.power_hhg, 1e-6));
      CHECK_THAT(rate(&SpectralSums::power_gg), WithinRel(2 * at.power_hgg, 1e-5));
      CHECK_THAT(spectrum.LogDeterminant(t / 1.0001) - spectrum.LogDeterminant(t * 1.0001),
                 WithinRel(2 * std::log(1.0001) * at.modes_h, 1e-6));
    }
  }
}

TEST_CASE("Real random features agree with the theory") {
  CheckAgainstSimulation(GENERATE(
      "--power-law 1.5,2 --width 50,400 --ridge 1e-3 --noise 0.01 --samples 150",
      "--isotropic 200 --width 100,600 --activation relu --noise 0.1 --ridge 0,best --samples 300 "
      "--inputs both",
      "--isotropic 200 --width 300 --activation tanh --depth 2 --loss logistic --ridge 0.01 "
      "--samples 300",
      "--isotropic 200 --width 400 --activation sign --teacher sign --ridge 0.1 --samples 200",
      "--isotropic 200 --width 300 --activation fourier --noise 0.1 --ridge 0.01 --samples 200 "
      "--ensemble 1,3",
      "--sphere 20 --kernel ntk --width 300 --noise 0.1 --ridge 0.01 --samples 100"));
}

TEST_CASE("Beyond Gaussian equivalence, validate shows the failure") {
  const Table table = Run("validate --power-law 1.5,2 --modes 300 --width 400 --activation relu "
                          "--ridge 0.01 --noise 0.1 --samples 400")
                          .table;
  CHECK(table.Find("status")->words[0] == "approximate");
  CHECK(table.Numbers("test_mse_z")[0] < -10);
}

TEST_CASE("Repeated inputs get the fit of least norm") {
  const Table table = Run("validate --hypercube 6 --kernel rbf --samples 30,200 --trials 5").table;
  CHECK(table.Numbers("train_mse_sim")[1] < 1e-15);
  CHECK(table.Numbers("unconverged")[1] == 0);
}

TEST_CASE("A kernel that rounding makes singular does not count as trained") {
  const Table table =
      Run("validate --sphere 3 --kernel rbf --samples 300 --noise 0.1 --trials 5").table;
  CHECK(table.Numbers("unconverged")[0] == 5);
}

TEST_CASE("Wildly scattered trials are no agreement") {
  CHECK(Run("validate --sphere 2 --kernel rbf --samples 10 --noise 0.1")
            .verdict.starts_with("inconclusive"));
}

TEST_CASE("Input noise and dropout equal training on perturbed copies") {
  constexpr int kDimension = 40;
  constexpr int kSamples = 60;
  RandomStream random(5, 0);
  double total = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const Eigen::MatrixXd inputs =
        random.NormalMatrix(kDimension, kSamples) / std::sqrt(kDimension);
    const Eigen::VectorXd labels = inputs.colwise().sum();
    Eigen::MatrixXd scatter = Eigen::MatrixXd::Zero(kDimension, kDimension);
    Eigen::VectorXd pull = Eigen::VectorXd::Zero(kDimension);
    for (int copy = 0; copy < 100; ++copy) {
      const Eigen::MatrixXd seen = inputs.unaryExpr(
          [&](double x) { return (random.Uniform() < 0.2 ? 0 : x / 0.8) + 0.1 * random.Normal(); });
      scatter += seen * seen.transpose();
      pull += seen * labels;
    }
    total += (scatter.llt().solve(pull).array() - 1).square().mean();
  }
  CHECK_THAT(
      First("test_mse", "predict --isotropic 40 --dropout 0.2 --input-noise 0.01 --samples 60"),
      WithinRel(total / 100, 0.05));
}

TEST_CASE("Students of perturbed inputs agree with the theory's ridge") {
  CheckAgainstSimulation(
      GENERATE("--isotropic 60 --noise 0.1 --dropout 0,0.2 --input-noise 0,0.005 --samples 40,150",
               "--isotropic 40 --teacher abs --intercept --dropout 0.3 --ridge 0.5 --samples 100",
               "--power-law 1.5,2 --noise 0.1 --input-noise 1e-3 --samples 60 --time 30,inf",
               "--isotropic 20 --input-noise 0.02 --samples 30 --scale 3",
               "--isotropic 100 --width 60 --activation erf --dropout 0.2 --samples 60"));
}

TEST_CASE("Dropout is simulated on the sample's own features") {
  // One feature at one point gives the weight 1 - P, whatever the feature. A ridge would not.
  const Table table = Run("validate --isotropic 1 --dropout 0.5 --samples 1").table;
  CHECK_THAT(table.Numbers("test_mse_sim")[0], WithinRel(0.25, 1e-12));
}

TEST_CASE("A budget is split where the error is least") {
  const std::string problem = "predict --power-law 1.5,2 --noise 0.01 --ridge 0.1 ";
  const Table best = Run(problem + "--budget 1e6").table;
  CHECK_THAT(best.Numbers("width")[0] * best.Numbers("samples")[0], WithinRel(1e6, 1e-12));
  for (int width = 2; width < 1e6; width *= 2) {
    CHECK(First("test_mse", problem + "--width " + std::to_string(width) + " --samples " +
                                std::to_string(1e6 / width)) > best.Numbers("test_mse")[0]);
  }
}

}  // namespace
}  // namespace replicurve::testing
