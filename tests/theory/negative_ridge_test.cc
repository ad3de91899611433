#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "replicurve/solver.h"
#include "tests/agreement.h"

namespace replicurve::testing {
namespace {

const Spectrum& Spike() {
  static const Spectrum spike({{301, 10, 1}, {1, 0, 2999}});
  return spike;
}

Solution WithNegativeRidge(const Spectrum& spectrum, double samples, double ridge) {
  return Solver(spectrum).Solve(
      {.samples = samples, .ridge = ridge, .noise = 1, .negative_ridge = true});
}

TEST_CASE("A negative ridge on isotropic features has Marchenko and Pastur's error and pole") {
  const double ratio = GENERATE(0.04, 0.25, 0.9, 1.1, 4.0, 100.0);
  const double pole = -std::pow(1 - std::sqrt(ratio), 2);
  const Spectrum spectrum = Spectrum::Isotropic(400);
  for (const double share : {1e-9, 0.3, 0.999}) {
    // With the eigenvalue as the unit, t solves ratio t^2 + (ratio - 1 - ridge) t - ridge = 0.
    const long double ridge = share * pole;
    const long double b = ratio - 1 - ridge;
    const long double t = (std::sqrt(b * b + 4 * ratio * ridge) - b) / (2 * ratio);
    const auto error =
        static_cast<double>((t * t + (1 + t) * (1 + t)) / ((1 + t) * (1 + t) - 1 / ratio));
    CHECK_THAT(WithNegativeRidge(spectrum, 400 * ratio, share * pole).test_mse,
               WithinRel(error, 1e-10));
  }
  for (const double share : {1.0, 1.0001, 3.0, 1e6}) {
    const Solution past = WithNegativeRidge(spectrum, 400 * ratio, share * pole);
    CHECK(past.status == Status::kDiverges);
    CHECK(std::isinf(past.test_mse));
  }
  CHECK(WithNegativeRidge(spectrum, 400, -1e-9).status == Status::kDiverges);
}

TEST_CASE("A negative resolution is exact up to the edge of a compressed spectrum") {
  constexpr int kModes = 3000;
  constexpr double kSamples = 1e6;
  const double t = -0.9 / kModes;
  double df1 = 0;
  double df2 = 0;
  double bias = 0;
  for (int k = 1; k <= kModes; ++k) {
    const double learned = 1 / (1 + t * k);
    df1 += learned;
    df2 += learned * learned;
    bias += std::pow((1 - learned) / k, 2);
  }
  const Solution solution =
      WithNegativeRidge(Spectrum::PowerLaw(1, 2, kModes), kSamples, t * (kSamples - df1));
  CHECK_THAT(solution.bias, WithinRel(bias, 1e-10));
  CHECK_THAT(solution.test_mse, WithinRel((bias + 1) / (1 - df2 / kSamples), 1e-11));
}

TEST_CASE("The best ridge of a spike is negative, if that is admitted") {
  // For 64 samples the ridge and the error are explicit in t, which a fine grid scans.
  double least = 1e9;
  double best = 0;
  for (int step = 0; step < 300000; ++step) {
    const double t = 15 + 1e-4 * step;
    const double strong = 301 / (301 + t);
    const double weak = 1 / (1 + t);
    const double error =
        (10 * std::pow(1 - strong, 2) + 1) / (1 - (strong * strong + 2999 * weak * weak) / 64);
    if (error < least) std::tie(least, best) = std::pair(error, t * (64 - strong - 2999 * weak));
  }
  Solver solver(Spike());
  Problem problem{.samples = 64, .noise = 1};
  CHECK(solver.Best(problem, Hyperparameter::kRidge) == 0);
  problem.negative_ridge = true;
  problem.ridge = solver.Best(problem, Hyperparameter::kRidge);
  CHECK_THAT(problem.ridge, WithinRel(best, 1e-5));
  CHECK_THAT(solver.Solve(problem).test_mse, WithinRel(least, 1e-11));
  const std::array tuned = {Hyperparameter::kRidge};
  CHECK_THAT(solver.SamplesForTarget(problem, least, tuned).samples, WithinRel(64, 1e-8));
  CHECK_THAT(solver.SamplesForTarget(problem, least).samples, WithinRel(64, 1e-8));

  // For isotropic features the best ridge is the noise over the signal, with the flag too.
  CHECK(First("ridge", "predict --isotropic 100 --samples 30 --negative-ridge --ridge best") == 0);
  CHECK_THAT(
      First("ridge",
            "predict --isotropic 100 --noise 0.3 --samples 30 --negative-ridge --ridge best"),
      WithinRel(0.3, 1e-9));
}

TEST_CASE("The best ridge of an ensemble may be negative with more samples than features") {
  const std::string command =
      "predict --isotropic 100 --width 50 --ensemble 4 --samples 300 --negative-ridge --ridge ";
  const Table best = Run(command + "best").table;
  const Table swept = Run(command + "-0.4:0:401").table;
  CHECK(best.Numbers("ridge")[0] < -0.1);
  const double least = std::ranges::min(swept.Numbers("test_mse"));
  CHECK(best.Numbers("test_mse")[0] <= least);
  CHECK_THAT(best.Numbers("test_mse")[0], WithinRel(least, 1e-5));
}

TEST_CASE("Students with a negative ridge agree with the theory") {
  CheckAgainstSimulation(
      GENERATE("--power-law 0.5,1 --modes 200 --samples 50,600 --ridge -2,best",
               "--power-law 1.5,2 --samples 100 --ridge -0.03",
               "--power-law 6,2 --samples 100 --ridge -1e-12",  // Too steep for a Cholesky factor.
               "--isotropic 100 --width 50 --samples 600 --ridge -0.3",
               "--isotropic 100 --width 50 --activation relu --samples 600 --ridge -0.4",
               "--sphere 30 --kernel rbf --samples 100 --ridge -0.03") +
      std::string(" --negative-ridge --noise 0.1"));
}

TEST_CASE("Features of deficient rank take a negative ridge within their span") {
  const Table table = Run("validate --isotropic 100 --width 300 --samples 900 --noise 0.1 "
                          "--negative-ridge --ridge -0.5")
                          .table;
  CHECK_THAT(table.Numbers("test_mse_sim")[0], WithinRel(table.Numbers("test_mse")[0], 0.03));
  CHECK(table.Numbers("unconverged")[0] == 0);
}

TEST_CASE("A trial past its own pole is left out, and none is run past the theory's") {
  for (const std::string source : {"--isotropic 40", "--isotropic 4000 --width 40"}) {
    const Result result =
        Run("validate " + source +
            " --noise 1 --samples 10 --negative-ridge --ridge -0.245,-1 --trials 200");
    CHECK(result.failures.empty());
    CHECK(result.table.Numbers("unconverged")[0] > 0);
    CHECK(std::isfinite(result.table.Numbers("test_mse_sim")[0]));
    CHECK(result.table.Find("status")->words[1] == "diverges");
    CHECK(std::isnan(result.table.Numbers("test_mse_sim")[1]));
  }
}

TEST_CASE("A negative ridge needs its flag, and ridge regression") {
  const auto refusal = [](const std::string& options) {
    return Refusal([&] { Run("predict --isotropic 20 --samples 5 " + options); });
  };
  CHECK_THAT(refusal("--ridge 1,-0.01"), Mentions("needs --negative-ridge"));
  for (const std::string other :
       {"--loss huber", "--l1 1", "--time 3", "--dropout 0.1", "--intercept"})
    CHECK_THAT(refusal("--negative-ridge --ridge -0.01 " + other),
               Mentions("plain ridge regression"));
  CHECK_THAT(refusal("--negative-ridge --ridge log:-1:1:3"), Mentions("of one sign"));
}

TEST_CASE("A note says when the best ridge stops at 0 short of a negative one") {
  const TemporaryFolder folder;
  WriteFile("spike.csv", "eigenvalue,power,multiplicity\n301,10,1\n1,0,2999\n");
  const std::string spike = "predict --spectrum spike.csv --noise 1 --ridge best --samples ";
  CHECK_THAT(Run(spike + "64").notes.at(0), Mentions("a ridge of -1151 lowers the error by 5.5%"));
  CHECK(Run(spike + "64 --negative-ridge").notes.empty());
  CHECK(Run(spike + "300").notes.empty());
  CHECK(Run("predict --isotropic 100 --ridge best --samples 50,200").notes.empty());
}

}  // namespace
}  // namespace replicurve::testing
