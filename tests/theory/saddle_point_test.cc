#include "replicurve/solver.h"

#include "base/normal.h"
#include "base/numbers.h"
#include "model/labels/noise.h"
#include "tests/random_spectra.h"
#include "tests/testing.h"

namespace replicurve::testing {
namespace {

std::vector<Loss> ConvexLosses() {
  return {Loss::Square(), Loss::Huber(0.5),     Loss::Absolute(),   Loss::Logistic(),
          Loss::Hinge(),  Loss::SquaredHinge(), Loss::Exponential()};
}

TEST_CASE("The saddle point matches other people's solvers") {
  const auto [options, column, expected,
              tolerance] = GENERATE(table<std::string, std::string, double, double>({
      // gcm-rust
      {"1000 --loss logistic --ridge 0.1 --samples 500", "test_error_rate", 0.32275066605, 1e-7},
      {"1000 --loss logistic --ridge 0.1 --samples 8000", "train_loss", 0.14990097941, 1e-7},
      // mvilucchio/linear-regression
      {"1000 --loss hinge --ridge 0.1 --samples 8000", "train_loss", 0.072699003923, 1e-7},
      {"1000 --loss hinge --ridge 1e-4 --samples 2000", "q", 4.8393163334, 1e-7},
      {"1000 --loss huber --huber-delta 0.5 --noise 1 --outliers 0.3 --outlier-noise 5 --ridge 0.1 "
       "--samples 2000",
       "test_mse", 3.27554894, 1e-8},
      // GCMProject
      {"1000 --teacher sign --ridge 0.1 --samples 3000", "test_error_rate", 0.15350264452, 1e-7},
      // AmpBridge
      {"1000 --prior binary --density 0.1 --noise 0.04 --l1 0.1 --samples 300", "test_mse",
       0.126621962252, 1e-8},
      // brglm2
      {"600 --signal 5 --teacher logit --loss logistic --samples 6000", "m", 5.838908535, 1e-7},
      {"600 --teacher logit --loss logistic --samples 2000", "v", 3.734309144, 1e-7},
      // GaussMixtureProject
      {"1000 --mixture 1 --intercept --ridge 0.1 --samples 2000", "test_error_rate", 0.26687603913,
       1e-6},
      // The perceptron of widest margin, whose error tends to 0.5005 D / n.
      {"100 --loss hinge --samples 100", "test_error_rate", 0.26571147, 1e-6},
      {"100 --loss logistic --samples 1e5", "test_error_rate", 0.00050048803, 1e-6},
  }));
  CAPTURE(options);
  CHECK_THAT(First(column, "predict --isotropic " + options), WithinRel(expected, tolerance));
}

TEST_CASE("The square loss through the general solver equals the closed form") {
  RandomSpectra random(8);
  for (int trial = 0; trial < 150; ++trial) {
    const Spectrum spectrum =
        trial % 3 == 0 ? Spectrum::PowerLaw(1.5, 2) : Spectrum(random.Levels(20, trial % 12));
    const double n = std::min(spectrum.rank(), 1e3) * (trial % 7 == 1 ? 1 : random.Decades(-2, 4));
    const Problem problem{n, trial % 5 == 0 ? 0 : random.Decades(-10, 4),
                          trial % 4 == 0 ? 0 : random.Decades(-4, 1)};
    const Solution closed = Solver(spectrum).Solve(problem);
    const Solution general = Solver(spectrum).SolveSaddlePoint(problem);
    CAPTURE(trial);
    CHECK(general.status == closed.status);
    for (const auto field : {&Solution::excess_mse, &Solution::train_mse, &Solution::free_energy,
                             &Solution::m, &Solution::q}) {
      CHECK_THAT(general.*field, WithinRel(closed.*field, 1e-9));
    }
    CHECK_THAT(general.v, WithinRel(closed.v, 1e-9));
    CHECK_THAT(general.replicon, WithinAbs(closed.replicon, 1e-9));
  }
}

TEST_CASE("At a temperature the square loss has its closed form") {
  const Spectrum spectrum = Spectrum::PowerLaw(1.5, 2);
  for (const double temperature : {1e-3, 1.0, 30.0}) {
    Problem problem{200, 0.05, 0.05};
    const Solution cold = Solver(spectrum).Solve(problem);
    problem.Set(Hyperparameter::kTemperature, temperature);
    const Solution warm = Solver(spectrum).Solve(problem);
    const double df1 = cold.effective_dimension;
    const double entropy =
        spectrum.LogDeterminant(cold.resolution) - df1 + 200 * std::log(cold.kappa / 0.05);
    CHECK_THAT(warm.posterior_mean_mse, WithinRel(cold.test_mse, 1e-9));
    CHECK_THAT(warm.test_mse, WithinRel(cold.test_mse + temperature * cold.v, 1e-9));
    CHECK_THAT(warm.train_mse, WithinRel(cold.train_mse + temperature * df1 / 200, 1e-9));
    CHECK_THAT(warm.free_energy, WithinRel(cold.free_energy + temperature * entropy / 400, 1e-9));
  }
}

TEST_CASE("Gibbs learning of the perceptron has the known tail, and Bayes' posterior mean") {
  const std::string gibbs =
      "predict --isotropic 100 --loss zero-one --ridge 1 --temperature 0.01 --samples ";
  CHECK_THAT(First("test_error_rate", gibbs + "1e6"), WithinRel(0.625e-4, 1e-3));
  CHECK_THAT(First("posterior_mean_error_rate", gibbs + "300"),
             WithinRel(First("test_error_rate",
                             "predict --isotropic 100 --teacher sign --bayes --samples 300"),
                       1e-9));
}

TEST_CASE("A row whose replicon is negative is approximate") {
  const Table table =
      Run("predict --isotropic 100 --loss zero-one --flip 0.2 --temperature 0.1 --samples 100,1000")
          .table;
  CHECK((table.Numbers("replicon")[0] > 0 && table.Numbers("replicon")[1] < 0));
  CHECK(table.Find("status")->words == std::vector<std::string>{"ok", "approximate"});
}

void CheckWholeRange(const Spectrum& spectrum, Problem problem) {
  Solver sweep(spectrum);
  for (const double ridge : {0.0, 1e-10, 1e-6, 1e-2, 1e4}) {
    for (const double ratio : {0.01, 0.5, 1.0, 2.0, 30.0, 1e4}) {
      problem.ridge = ridge;
      problem.samples = 1000 * ratio;
      const Solution followed = sweep.SolveSaddlePoint(problem);
      const Solution alone = Solver(spectrum).SolveSaddlePoint(problem);
      CAPTURE(problem.loss.name(), problem.teacher.classifies(), spectrum.trace(), problem.noise,
              ridge, ratio);
      REQUIRE_FALSE(IsFailure(alone.status));
      CHECK(alone.residual <= 1e-9);
      CHECK_THAT(followed.q, WithinRel(alone.q, 1e-9));
      CHECK_THAT(followed.v, WithinRel(alone.v, 1e-9));
      CHECK_THAT(followed.test_mse, WithinRel(alone.test_mse, 1e-9));
    }
  }
}

TEST_CASE("Every loss converges everywhere, alone or in a sweep") {
  for (const Spectrum& spectrum :
       {Spectrum::Isotropic(1000), Spectrum::PowerLaw(3, 2, 1000), Spectrum::PowerLaw(1.5, 2)}) {
    for (const Loss& loss : ConvexLosses()) {
      CheckWholeRange(spectrum, {.teacher = {.law = LabelLaw::Named("sign")}, .loss = loss});
      CheckWholeRange(
          spectrum,
          {.noise = 0.1, .teacher = {.law = LabelLaw::Named("sign"), .flip = 0.1}, .loss = loss});
      if (loss.argument() == Loss::Argument::kMargin) continue;
      CheckWholeRange(spectrum, {.loss = loss});
      CheckWholeRange(spectrum, {.teacher = {.outliers = 0.1, .outlier_noise = 9}, .loss = loss});
      for (const char* name : {"abs", "relu"}) {
        CheckWholeRange(
            spectrum, {.teacher = {.law = LabelLaw::Named(name)}, .loss = loss, .intercept = true});
      }
    }
  }
}

TEST_CASE("So do unbalanced mixtures and L1 penalties") {
  const Spectrum isotropic = Spectrum::Isotropic(1000);
  for (const Loss& loss : ConvexLosses()) {
    CheckWholeRange(
        isotropic.ClassMean(0.5),
        {.teacher = {.law = LabelLaw::Mixture(), .balance = 0.1}, .loss = loss, .intercept = true});
    const auto law =
        LabelLaw::Named(loss.argument() == Loss::Argument::kMargin ? "sign" : "linear");
    CheckWholeRange(isotropic, {.teacher = {.law = law, .prior = Prior::kGaussian, .density = 0.1},
                                .loss = loss,
                                .penalty = {.l1 = 0.1}});
  }
}

TEST_CASE("The free energy generates the training loss") {
  // Multiplying the loss by k is dividing the penalties and the temperature by k, and multiplying
  // the free energy by k. The derivative in k is the mean loss.
  for (const Loss& loss : ConvexLosses()) {
    for (const auto& [l1, temperature] : {std::pair(0.0, 0.0), {0.2, 0.0}, {0.0, 0.5}}) {
      const auto solve = [&, l1 = l1, temperature = temperature](double k) {
        return Solver(Spectrum::PowerLaw(1, 1.5, 100))
            .Solve({400,
                    0.1 / k,
                    0.2,
                    {.law = LabelLaw::Named("sign")},
                    loss,
                    {l1 / k},
                    false,
                    Gibbs{temperature / k}});
      };
      CAPTURE(loss.name(), l1, temperature);
      CHECK_THAT((1.0001 * solve(1.0001).free_energy - 0.9999 * solve(0.9999).free_energy) / 2e-4,
                 WithinRel(solve(1).train_loss, 1e-6));
    }
  }
}

TEST_CASE("Ridge 0 is the limit of small ridges on both sides of separability") {
  for (const std::string size : {"150", "1000"}) {
    const std::string command =
        "predict --isotropic 100 --loss squared-hinge --flip 0.1 --samples " + size;
    CHECK_THAT(First("q", command), WithinRel(First("q", command + " --ridge 1e-12"), 1e-9));
  }
  CHECK(First("q", "predict --isotropic 100 --loss logistic --samples 150") == kInfinity);
  CHECK(First("test_error_rate", "predict --isotropic 100 --loss hinge --flip 0.5 --samples 200") ==
        0.5);
}

TEST_CASE("Exact recovery, and the student that has no weights, are exact") {
  const std::string corrupted =
      "predict --isotropic 100 --loss absolute --outliers 0.1 --outlier-noise 9 --samples ";
  CHECK(First("excess_mse", corrupted + "1000") == 0);
  CHECK(First("excess_mse", corrupted + "120") > 0.1);
  CHECK(First("test_mse", "predict --isotropic 100 --noise 0.5 --l1 100 --samples 50") == 1.5);
  const std::string majority =
      "predict --isotropic 100 --mixture 0.3 --balance 0.9 --intercept --loss hinge --ridge 1 "
      "--samples 1e4";
  CHECK(First("q", majority) == 0);
  CHECK_THAT(First("intercept",
                   "predict --isotropic 100 --mixture 1 --balance 0.3 --intercept --loss logistic "
                   "--l1 100 --samples 200"),
             WithinRel(std::log(0.3 / 0.7), 1e-8));
  CHECK_THAT(First("test_error_rate", majority), WithinRel(0.1, 1e-12));
}

TEST_CASE("The best ridge and the least size work for every loss") {
  for (const Loss& loss : ConvexLosses()) {
    Solver solver(Spectrum::PowerLaw(1.2, 1.5, 200));
    Problem problem{
        .samples = 300, .teacher = {.law = LabelLaw::Named("sign"), .flip = 0.1}, .loss = loss};
    const auto error = [&](double ridge) {
      problem.ridge = ridge;
      return solver.Solve(problem).test_error_rate;
    };
    CAPTURE(loss.name());
    const double least = error(solver.Best(problem, Hyperparameter::kRidge));
    for (int i = -30; i < 20; ++i) CHECK(error(std::pow(10, i / 5.0)) >= least);
    CHECK_THAT(solver.SamplesForTarget(problem, least, std::array{Hyperparameter::kRidge}).samples,
               WithinRel(300, 1e-8));
    CHECK(solver.SamplesForTarget(problem, 0.1).status == Status::kUnreachable);
  }
  CHECK_THAT(
      First("ridge", "predict --isotropic 100 --intercept --noise 0.3 --ridge best --samples 100"),
      WithinRel(0.3, 1e-5));
  // At its best ridge the logistic loss has the Bayes-optimal tail, far below any fixed range.
  CHECK_THAT(First("test_error_rate",
                   "predict --isotropic 100 --loss logistic --ridge best --samples 1e6"),
             WithinRel(0.442e-4, 1e-3));
  CHECK(First("ridge",
              "predict --isotropic 100 --loss hinge --temperature 1 --ridge best --samples 300") ==
        0);
  CHECK(First("ridge",
              "predict --isotropic 100 --mixture 1 --loss logistic --ridge best --samples 100") ==
        kInfinity);
}

TEST_CASE("No value in a scan beats the best of any hyperparameter") {
  using H = Hyperparameter;
  const Teacher sparse{.prior = Prior::kGaussian, .density = 0.1};
  const Teacher outliers{.outliers = 0.2, .outlier_noise = 9};
  const Teacher classes{.law = LabelLaw::Named("sign"), .flip = 0.05};
  const Loss huber = Loss::Huber(1);
  for (const auto& [parameter, problem] : std::vector<std::pair<Hyperparameter, Problem>>{
           {H::kL1, {.samples = 60, .noise = 0.05, .teacher = sparse}},
           {H::kL1, {.samples = 300, .ridge = 0.1, .teacher = classes, .loss = Loss::Logistic()}},
           {H::kL1, {.samples = 300, .noise = 0.5, .loss = huber, .intercept = true}},
           {H::kLossParameter, {.samples = 400, .noise = 0.1, .teacher = outliers, .loss = huber}},
           {H::kLossParameter, {.samples = 80, .ridge = 0.1, .noise = 1, .loss = huber}},
           {H::kTemperature, {.samples = 200, .ridge = 1, .noise = 0.1}},
           {H::kTime, {.samples = 110, .noise = 0.5}}}) {
    Solver solver(Spectrum::Isotropic(100));
    const double best = solver.Best(problem, parameter);
    auto scan = [&solver, which = parameter, moved = problem](double value) mutable {
      moved.Set(which, value);
      return ErrorOf(moved, solver.Solve(moved));
    };
    const double least = scan(best);
    for (int i = -30; i <= 15; ++i) CHECK(scan(std::pow(10, i / 10.0)) >= least * (1 - 1e-9));
  }
}

TEST_CASE("The search for a hyperparameter includes its limits, and nests") {
  using H = Hyperparameter;
  Solver solver(Spectrum::Isotropic(100));
  // For Gaussian noise the square loss at the ridge noise / signal is Bayes-optimal.
  Problem problem{.samples = 300, .noise = 0.5, .loss = Loss::Huber(1)};
  CHECK(solver.Best(problem, H::kLossParameter, std::array{H::kRidge}) == kInfinity);
  REQUIRE(solver.Tune(problem, std::array{H::kLossParameter, H::kRidge}));
  CHECK_THAT(problem.ridge, WithinRel(0.5, 1e-9));
  CHECK(solver.Best(problem, H::kTemperature) == 0);

  // At the interpolation peak no delta helps, which is an answer and no failure.
  problem = {.samples = 100, .noise = 0.5, .loss = Loss::Huber(1)};
  REQUIRE(solver.Tune(problem, std::array{H::kLossParameter}));
  CHECK(solver.Solve(problem).status == Status::kDiverges);

  // The absolute loss ignores a few outliers altogether, and the least L1 norm is a sparse teacher.
  problem = {.samples = 1000, .loss = Loss::Huber(1)};
  problem.teacher = {.outliers = 0.1, .outlier_noise = 9};
  CHECK(solver.Best(problem, H::kLossParameter) == 0);
  problem = {.samples = 60};
  problem.teacher = {.prior = Prior::kGaussian, .density = 0.1};
  REQUIRE(solver.Tune(problem, std::array{H::kL1}));
  CHECK(solver.Solve(problem).test_mse < 1e-10);
}

TEST_CASE("The mixture of probit links is the logit link") {
  for (const double z : {0.1, 1.0, 5.0, 20.0}) {
    double sum = 0;
    for (const auto& [share, variance] : LabelNoise({.law = LabelLaw::Named("logit")}, 0))
      sum += share * NormalCdf(-z / std::sqrt(variance));
    CHECK_THAT(sum, WithinAbs(1 / (1 + std::exp(z)), 1e-14));
  }
}

TEST_CASE("A loss with a wrong derivative is refused") {
  const auto wrong = [](double u) { return Loss::Value{u * u, u, 1}; };
  CHECK_THAT(Refusal([&] { Loss::Smooth("mine", Loss::Argument::kResidual, wrong); }),
             Mentions("slope or curvature is wrong"));
}

}  // namespace
}  // namespace replicurve::testing
