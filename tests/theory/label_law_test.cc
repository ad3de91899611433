// Laws of labels that have only the general description.

#include <cmath>
#include <numbers>

#include "base/numbers.h"
#include "replicurve/solver.h"
#include "tests/agreement.h"
#include "tests/testing.h"

namespace replicurve::testing {
namespace {

TEST_CASE("To the square loss, any link is a weaker linear teacher with more noise") {
  const Spectrum spectrum = Spectrum::PowerLaw(1.2, 1.5, 200);
  const double noise = 0.3;
  const double s = spectrum.signal() + noise;
  struct Moments {
    LabelLaw law;
    double slope;  // E link'
    double mean;
    double square;
  };
  const Moments relu{LabelLaw::Named("relu"), 0.5, std::sqrt(s / 2 / std::numbers::pi), s / 2};
  const Moments step{LabelLaw::Real([](double z) { return z > 0 ? 1.0 : 0.0; }, {0}),
                     1 / std::sqrt(2 * std::numbers::pi * s), 0.5, 0.5};
  const Moments sine{LabelLaw::Real([](double z) { return 1 + std::sin(z); }), std::exp(-s / 2), 1,
                     1.5 - std::exp(-2 * s) / 2};
  for (const auto& [law, slope, mean, square] : {relu, step, sine}) {
    for (const auto& [intercept, l1] : {std::pair(false, 0.0), {true, 0.0}, {true, 0.5}}) {
      const double signal = slope * slope * spectrum.signal();
      const Problem linear{.samples = 300,
                           .ridge = 0.1,
                           .noise = square - signal - (intercept ? mean * mean : 0),
                           .penalty = {l1}};
      const Solution expected = Solver(spectrum.WithSignal(signal)).Solve(linear);
      Problem problem = linear;
      problem.noise = noise;
      problem.teacher.law = law;
      problem.intercept = intercept;
      const Solution found = Solver(spectrum).Solve(problem);
      CHECK_THAT(found.test_mse, WithinRel(expected.test_mse, 1e-9));
      CHECK_THAT(found.train_mse, WithinRel(expected.train_mse, 1e-9));
      CHECK_THAT(found.m, WithinRel(expected.m / slope, 1e-9));
      CHECK_THAT(found.intercept, WithinAbs(intercept ? mean : 0, 1e-9));
    }
  }
}

TEST_CASE("The general description of a link gives what its closed form does") {
  // A needless kink hides what the link is.
  const auto hidden_linear = LabelLaw::Real([](double z) { return z; }, {0.4});
  const auto hidden_abs = LabelLaw::Real([](double z) { return std::abs(z); }, {0, 0.5});
  REQUIRE((!hidden_linear.is_linear() && !hidden_abs.is_absolute()));
  const auto compare = [](Problem problem, const char* name, const LabelLaw& hidden) {
    problem.teacher.law = LabelLaw::Named(name);
    const Solution expected = Solver(Spectrum::Isotropic(100)).SolveSaddlePoint(problem);
    problem.teacher.law = hidden;
    const Solution found = Solver(Spectrum::Isotropic(100)).Solve(problem);
    CAPTURE(name, problem.loss.name(), problem.student.index());
    CHECK_THAT(found.test_mse, WithinRel(expected.test_mse, 1e-9));
    CHECK_THAT(found.q, WithinRel(expected.q, 1e-9));
    CHECK_THAT(found.free_energy, WithinRel(expected.free_energy, 1e-9));
  };
  for (const Loss& loss : {Loss::Huber(0.5), Loss::Absolute()}) {
    for (const Student& student : {Student(Minimiser{}), Student(Gibbs{0.3})}) {
      const Problem problem{.samples = 250,
                            .ridge = 0.2,
                            .noise = 0.1,
                            .loss = loss,
                            .intercept = true,
                            .student = student};
      compare(problem, "linear", hidden_linear);
      compare(problem, "abs", hidden_abs);
    }
  }
  compare({.samples = 250, .noise = 0.1, .student = Bayes{}}, "linear", hidden_linear);
}

TEST_CASE("To a Bayes-optimal student, labels of 0 and 1 are classes") {
  Problem problem{.samples = 250, .noise = 0.1, .student = Bayes{}};
  problem.teacher.law = LabelLaw::Named("sign");
  const Solution expected = Solver(Spectrum::Isotropic(100)).Solve(problem);
  problem.teacher.law = LabelLaw::Real([](double z) { return z > 0 ? 1.0 : 0.0; }, {0});
  const Solution found = Solver(Spectrum::Isotropic(100)).Solve(problem);
  CHECK_THAT(found.mmse, WithinRel(expected.mmse, 1e-9));
  CHECK_THAT(found.free_energy, WithinRel(expected.free_energy, 1e-9));
}

TEST_CASE("A link that cannot be averaged is refused") {
  for (const auto& link : std::vector<std::function<double(double)>>{
           [](double z) { return std::log(z); }, [](double z) { return std::sin(1e5 * z); }}) {
    Problem problem{.samples = 20, .ridge = 1};
    problem.teacher.law = LabelLaw::Real(link);
    CHECK_THAT(Refusal([&] { static_cast<void>(Solver(Spectrum::Isotropic(9)).Solve(problem)); }),
               Mentions("not finite, or varies too fast"));
  }
}

TEST_CASE("The relu teacher agrees with training") {
  CheckAgainstSimulation(
      std::string("--isotropic 150 --teacher relu --noise 0.1 ") +
      GENERATE("--loss huber --huber-delta 0.3 --intercept --ridge 0,1 --samples 75,600",
               "--loss absolute --intercept --ridge 1 --samples 400",
               "--loss huber --l1 0.5 --prior gaussian --density 0.3 --samples 400",
               "--loss huber --intercept --ridge 1 --temperature 0.1 --samples 300",
               "--bayes --samples 150,600"));
}

}  // namespace
}  // namespace replicurve::testing
