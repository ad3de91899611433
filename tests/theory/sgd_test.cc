// Stochastic gradient descent: its equations, its searches and its simulation.

#include <algorithm>

#include "base/numbers.h"
#include "replicurve/solver.h"
#include "tests/agreement.h"
#include "tests/random_spectra.h"

namespace replicurve::testing {
namespace {

// The excess error of one pass, step by step. A level has the second moments of its error d, of the
// one before it, and of the sum s of the iterates that are averaged.
double ByRecursion(const std::vector<Level>& levels, const Sgd& sgd, double noise) {
  struct Moments {
    long double dd, de, ee, sd = 0, se = 0, ss = 0;
  };
  std::vector<Moments> all;
  all.reserve(levels.size());
  for (const Level& level : levels) all.push_back({level.power, level.power, level.power});
  const long double mu = sgd.momentum;
  for (int step = 1; step <= sgd.steps; ++step) {
    long double loss = noise;
    for (const Moments& level : all) loss += level.dd;
    for (std::size_t k = 0; k < levels.size(); ++k) {
      const long double y = sgd.step_size * levels[k].eigenvalue;
      const long double j = 1 + mu - y;
      const auto [dd, de, ee, sd, se, ss] = all[k];
      Moments& next = all[k] = {j * j * dd - 2 * j * mu * de + mu * mu * ee +
                                    y * y * (dd + levels[k].multiplicity * loss) / sgd.batch,
                                j * dd - mu * de,
                                dd,
                                j * sd - mu * se,
                                sd,
                                ss};
      if (step <= sgd.steps - sgd.average) continue;
      next.ss += 2 * next.sd + next.dd;
      next.sd += next.dd;
      next.se += next.de;
    }
  }
  long double sum = 0;
  for (const Moments& level : all) sum += level.ss;
  return static_cast<double>(sum) / Square(std::min(sgd.average, sgd.steps));
}

Problem OnePass(const Sgd& sgd, double noise = 0) {
  return {.samples = kInfinity, .noise = noise, .student = sgd};
}

TEST_CASE("One pass of SGD on isotropic features has its closed form, however small the error") {
  const double steps = GENERATE(0.0, 1, 7, 100, 3e3, 5e4, kInfinity);
  const double noise = GENERATE(0.0, 1e-25, 0.5);
  const double y = 1.5 / 100;
  const double kept = 1 - 2 * y + y * y * (100 + 3 + 1) / 3;
  const double floor = noise * y * y * 100 / 3 / (1 - kept);
  Solver solver(Spectrum::Isotropic(100));
  const Problem problem = OnePass({.step_size = 1.5, .steps = steps, .batch = 3}, noise);
  CAPTURE(steps, noise);
  CHECK_THAT(solver.Solve(problem).excess_mse,
             WithinRel(floor + (1 - floor) * std::pow(kept, steps), 1e-7));
  CHECK_THAT(solver.LargestStableStep(problem), WithinRel(2.0 * 3 * 100 / 104, 1e-10));
}

TEST_CASE("The best step of SGD on isotropic features without noise is half the limit") {
  CHECK_THAT(First("sgd", "predict --isotropic 100 --sgd best --batch 3 --steps 500"),
             WithinRel(3.0 * 100 / 104, 1e-5));
}

TEST_CASE("One pass of SGD equals its recursion on any spectrum, up to the largest stable step") {
  RandomSpectra random(GENERATE(range(0U, 60U)));
  const std::vector<Level> levels =
      random.Levels(static_cast<int>(random.Decades(0, 2.3)), random.Decades(-0.5, 0.8));
  const auto sometimes = [&](double value) { return random.Decades(-1, 1) > 1 ? value : 1; };
  Sgd sgd{.steps = std::floor(random.Decades(0, 3.3)),
          .batch = std::floor(random.Decades(0, 5)),
          .momentum = 1 - sometimes(random.Decades(-2.5, 0)),
          .average = sometimes(std::floor(random.Decades(0, 3.3)))};
  const double noise = 1 - sometimes(0.9);
  Solver solver{Spectrum(levels)};
  sgd.step_size = solver.LargestStableStep(OnePass(sgd)) / (1 + random.Decades(-3, 2));
  CAPTURE(levels.size(), sgd.step_size, sgd.steps, sgd.batch, sgd.momentum, sgd.average, noise);
  CHECK_THAT(solver.Solve(OnePass(sgd, noise)).excess_mse,
             WithinRel(ByRecursion(levels, sgd, noise), 1e-6));
}

TEST_CASE("The recursion of SGD grows just above the largest stable step, and not below") {
  const std::vector<Level> levels = {{1, 1, 2}, {0.3, 0.5, 10}};
  Sgd sgd{.steps = 20000, .batch = GENERATE(1.0, 500.0), .momentum = GENERATE(0.0, 0.8)};
  Solver solver{Spectrum(levels)};
  const double limit = solver.LargestStableStep(OnePass(sgd));
  sgd.step_size = 0.995 * limit;
  CHECK(ByRecursion(levels, sgd, 0) < 0.5);
  sgd.step_size = 1.005 * limit;
  CHECK(ByRecursion(levels, sgd, 0) > 5);
  CHECK(solver.Solve(OnePass(sgd)).status == Status::kDiverges);
}

TEST_CASE("An unstable step of SGD diverges, and the step that the note names does not") {
  const std::string problem = "predict --isotropic 100 --batch 3 --steps 10 --sgd ";
  const Result result = Run(problem + "6");
  CHECK(result.table.Find("status")->words.front() == "diverges");
  CHECK_THAT(result.notes.at(0), Mentions("largest stable step size there is 5.76923"));
  CHECK(std::isfinite(First("test_mse", problem + "5.76923")));
}

TEST_CASE("A step of SGD far beyond its limit diverges on any source") {
  const std::string source = GENERATE("1.1,2 --samples 20", "1.1,2 --width 50", "0,2 --modes 1e9");
  CHECK(std::isinf(First("test_mse", "predict --sgd 1e9 --steps 1 --power-law " + source)));
}

TEST_CASE("Many passes of SGD have their check values") {
  // From the equations summed mode by mode, with no partial fractions, on a whole circle.
  const auto [options, test, train] = GENERATE(table<std::string, double, double>({
      {"60 --ridge 0 --sgd 0.3 --batch 1 --momentum 0 --steps 10", 0.6399458881, 0.6056215410},
      {"60 --ridge 2 --sgd 0.2 --batch 8 --momentum 0.8 --steps 100", 0.2112342084, 0.0936367468},
      {"300 --ridge 0.5 --sgd 1.6 --batch 1000 --momentum 0 --steps 51", 0.1236873403,
       0.0843244675},
  }));
  const std::string command =
      "predict --power-law 1.2,2 --modes 100 --noise 0.1 --samples " + options;
  CHECK_THAT(First("test_mse", command), WithinAbs(test, 1e-9));
  CHECK_THAT(First("train_mse", command), WithinAbs(train, 1e-9));
}

TEST_CASE("Many passes of SGD tend to one pass, to gradient flow and to ridge regression") {
  const std::string source = GENERATE("--power-law 1.5,2", "--power-law 1.5,2 --width 300");
  const std::string problem = "predict " + source + " --noise 0.1 ";
  for (const char* steps : {"30", "1e4", "300 --average 100", "5000 --average 20"}) {
    const std::string command = problem + "--sgd 0.1 --batch 2 --momentum 0.7 --steps " + steps;
    CHECK_THAT(First("test_mse", command + " --samples 1e12"),
               WithinRel(First("test_mse", command), 1e-6));
  }
  const std::string sample = problem + "--samples 150 --ridge 0.5 ";
  for (const char* column : {"test_mse", "train_mse"}) {
    CHECK_THAT(First(column, sample + "--sgd 1e-7 --steps 1e9"),
               WithinRel(First(column, sample + "--time 100"), 1e-6));
    CHECK_THAT(First(column, sample + "--sgd 0.5 --batch 1e9 --steps inf"),
               WithinRel(First(column, sample), 1e-6));
  }
}

TEST_CASE("SGD's compute-optimal frontier tends to the published exponents") {
  const std::string decays = GENERATE("1.5,2", "3,5", "1.5,4");
  const Table table = Run("predict --sgd 0.2 --budget 1e15 --power-law " + decays).table;
  const auto cell = [&](const char* column) { return table.Numbers(column).front(); };
  CHECK_THAT(cell("width") * cell("steps"), WithinRel(1e15, 1e-12));
  CHECK_THAT(cell("local_exponent"), WithinAbs(cell("asymptotic_exponent"), 0.01));
  CHECK_THAT(cell("width_exponent"), WithinAbs(cell("asymptotic_width_exponent"), 0.01));
}

TEST_CASE("SGD's frontier beats each fixed width, and takes modes that grow with it") {
  const std::string problem = "predict --power-law 1.5,2 --sgd 0.3 --batch 2 --budget 1e7";
  const double least =
      std::ranges::min(Run(problem + " --width log:10:1e4:300").table.Numbers("test_mse"));
  CHECK(First("test_mse", problem) <= least);
  CHECK_THAT(First("test_mse", problem), WithinRel(least, 1e-3));
  CHECK_THAT(First("local_exponent",
                   "predict --power-law 0.7,1.4 --width-ratio 0.25 --sgd best --budget 1e15"),
             WithinAbs(0.2, 0.005));
}

TEST_CASE("A target gives the fewest steps of SGD that reach it") {
  // The error falls by the factor 1 - 2 y + 102 y^2 a step, with y = 0.01.
  CHECK(First("steps", "predict --isotropic 100 --sgd 1 --target-mse 0.01") ==
        std::ceil(std::log(0.01) / std::log(0.9902)));
}

TEST_CASE("An error of SGD that rounding hides is not given") {
  CHECK(
      Solver(Spectrum::PowerLaw(4, 12)).Solve(OnePass({.step_size = 0.1, .steps = 1e30})).status ==
      Status::kOutOfRange);
}

TEST_CASE("SGD agrees with real runs") {
  CheckAgainstSimulation(GENERATE(
      "--power-law 1.5,2 --noise 0.1 --sgd 0.1 --batch 4 --momentum 0.8 --steps 1,30,300 "
      "--average 1,20 --trials 100",
      "--isotropic 300 --noise 0.1 --sgd 0.4 --momentum 0.5 --steps 300,1000 --average 1,inf",
      "--power-law 1.2,2 --width 60 --sgd 0.2 --batch 2 --steps 30,1000 --trials 100",
      "--isotropic 150 --noise 0.2 --samples 300 --ridge 0,0.3 --sgd 1 --batch 4 --momentum 0.5 "
      "--steps 50,2000 --average 1,500",
      "--isotropic 150 --width 200 --activation erf --noise 0.1 --samples 300,inf --sgd 2 --batch "
      "2 --steps 400 --trials 10",
      "--sphere 30 --kernel ntk --noise 0.1 --samples 200 --sgd 1 --batch 4 --steps 300"));
}

TEST_CASE("What SGD does not cover is refused by name") {
  const auto [options, cause] = GENERATE(table<std::string, std::string>({
      {"predict --steps 10 --ridge 1", "no ridge"},
      {"predict --steps 10 --loss hinge", "square loss"},
      {"predict --steps 10 --time 3", "--time"},
      {"predict --steps inf --average 5", "finite number of steps"},
      {"predict", "--steps"},
      {"validate --steps inf --samples 10", "finite"},
      {"validate --steps 1e12", "too many"},
  }));
  const std::string command = options + " --isotropic 50 --sgd 0.1";
  CHECK_THAT(Refusal([&] { Run(command); }), Mentions(cause));
}

}  // namespace
}  // namespace replicurve::testing
