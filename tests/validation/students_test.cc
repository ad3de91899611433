// Each loss, teacher and prior against real training.

#include "tests/agreement.h"
#include "tests/testing.h"
#include "validation/data/random_stream.h"
#include "validation/optimise/minimise.h"

namespace replicurve::testing {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

TEST_CASE("Each loss on classes agrees with training") {
  const std::string loss = GENERATE("logistic", "hinge", "squared-hinge", "exponential", "square");
  CheckAgainstSimulation(
      "--isotropic 150 --teacher sign --flip 0.1 --ridge 0,0.1 --samples 90,1200 --loss " + loss);
}

TEST_CASE("Each loss on real labels agrees with training") {
  const std::string loss = GENERATE("square", "huber", "absolute");
  CheckAgainstSimulation(
      "--isotropic 150 --noise 0.1 --outliers 0.2 --outlier-noise 4 --ridge 0,0.5 --samples 75,600 "
      "--loss " +
      loss);
}

TEST_CASE("Each teacher and source agrees with training") {
  CheckAgainstSimulation(GENERATE(
      "--isotropic 150 --teacher logit --signal 4 --loss logistic --ridge 0.1 --samples 100,600",
      "--isotropic 150 --teacher abs --noise 0.1 --intercept --loss huber --ridge 1 --samples 600",
      "--power-law 1.2,1.5 --noise 0.1 --loss hinge --ridge 0,0.1 --samples 200",
      "--power-law 0.5,1 --modes 150 --mixture 1 --flip 0.05 --loss logistic --ridge 5 --samples "
      "400",
      "--isotropic 150 --mixture 1.2 --balance 0.25 --intercept --loss hinge --ridge 0,1 --samples "
      "200,2000",
      "--isotropic 150 --mixture 1.2 --balance 0.25 --intercept --loss logistic --ridge 1 "
      "--samples 400"));
}

TEST_CASE("Sparse students agree with training") {
  CheckAgainstSimulation(GENERATE(
      "--isotropic 400 --prior gaussian --density 0.2 --noise 0.05 --l1 0.1 --ridge 0,0.3 "
      "--samples 200,600",
      "--isotropic 200 --prior binary --density 0.3 --loss logistic --l1 0.3 --samples 400",
      "--power-law 0.5,1.5 --modes 150 --noise 0.3 --loss absolute --l1 3 --samples 400"));
}

TEST_CASE("Gibbs students agree with sampling") {
  CheckAgainstSimulation(
      GENERATE("--power-law 1.5,2 --noise 0.1 --ridge 0.1 --temperature 0.1 --samples 80",
               "--isotropic 100 --loss logistic --ridge 0.3 --temperature 1 --samples 200",
               "--isotropic 100 --loss logistic --temperature 1 --samples 200",
               "--isotropic 100 --loss hinge --ridge 0.3 --temperature 0.3 --samples 200",
               "--isotropic 100 --loss zero-one --ridge 1 --temperature 0.01,1 --samples 50,200"));
}

TEST_CASE("Bayes-optimal students agree with message passing") {
  CheckAgainstSimulation(
      std::string("--bayes ") +
      GENERATE("--isotropic 300 --teacher sign --flip 0.05 --prior gaussian --samples 150,900",
               "--isotropic 100 --samples 200,2000 --trials 60",
               "--isotropic 300 --teacher sign --prior binary --samples 150,900",
               "--isotropic 500 --density 0.2 --noise 0,0.02 --samples 50,400",
               "--isotropic 300 --teacher abs --prior gaussian --noise 0.01 --samples 900",
               "--isotropic 200 --noise 0.05 --outliers 0.2 --outlier-noise 5 --samples 500",
               "--power-law 1.5,1.5 --signal 9 --teacher logit --samples 100"));
}

TEST_CASE("In a hard phase, message passing is judged against the uninformed branch") {
  const Result result = Run("validate --isotropic 600 --bayes --density 0.2 --sample-ratio 0.25");
  CHECK(result.table.Find("status")->words[0] == "approximate");
  CHECK(std::abs(result.table.Numbers("uninformed_mmse_z")[0]) < 4);
  CHECK_THAT(result.verdict, Mentions("agreement: all"));
}

TEST_CASE("A trial that does not converge is counted and reported") {
  const Result result = Run("validate --isotropic 100 --bayes --teacher abs --sample-ratio 0.8");
  CHECK(result.table.Numbers("unconverged")[0] > 0);
  CHECK_THAT(result.notes.at(0), Mentions("did not converge"));
}

TEST_CASE("No small change improves a trained student") {
  RandomStream random(4, 0);
  const auto normal = [&random](Eigen::Index rows, Eigen::Index columns) -> MatrixXd {
    return MatrixXd::NullaryExpr(rows, columns, [&random] { return random.Normal(); });
  };
  const MatrixXd inputs = normal(12, 60);
  const VectorXd signs = normal(60, 1).cwiseSign();
  for (const Loss& loss :
       {Loss::Logistic(), Loss::Hinge(), Loss::Absolute().OnMargins(), Loss::SquaredHinge()}) {
    for (const auto& [ridge, l1] : {std::pair(0.0, 0.0), {1.0, 0.0}, {0.0, 3.0}}) {
      const Objective objective{.inputs = inputs,
                                .signs = signs,
                                .offsets = VectorXd::Zero(60),
                                .loss = loss,
                                .ridge = VectorXd::Constant(12, ridge),
                                .l1 = l1,
                                .shape = Loss::Absolute(),
                                .units = VectorXd::Ones(l1 > 0 ? 12 : 0)};
      const auto value = [&](const VectorXd& w) {
        return objective.TotalLoss(objective.Arguments(w)) + objective.Penalty(w);
      };
      const Fit start{VectorXd::Zero(12), VectorXd::Zero(60),
                      VectorXd::Zero(objective.units.size())};
      Fit fit = start;
      CAPTURE(loss.name(), ridge, l1);
      REQUIRE(Minimise(objective, fit, [] {}));
      for (int i = 0; i < 100; ++i)
        CHECK(value(fit.weights + 1e-5 * normal(12, 1)) > value(fit.weights));
      if (l1 == 0 || loss.kinked()) continue;
      Fit by_coordinates = start;
      REQUIRE(DescendCoordinates(objective, by_coordinates, [] {}));
      CHECK((by_coordinates.weights - fit.weights).norm() < 1e-7);
    }
  }
}

}  // namespace
}  // namespace replicurve::testing
