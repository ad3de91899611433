// K classes on a spectrum.

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <random>

#include "replicurve/solver.h"
#include "tests/agreement.h"
#include "theory/replica/channels/softmax_channel.h"
#include "theory/replica/classes/symmetric_nodes.h"

namespace replicurve::testing {
namespace {

void CheckSameColumns(const std::string& one, const std::string& other,
                      std::initializer_list<const char*> columns, double tolerance) {
  const Table found = Run("predict " + one).table;
  const Table expected = Run("predict " + other).table;
  for (const char* column : columns) {
    for (std::size_t row = 0; row < expected.rows(); ++row) {
      CAPTURE(one, column, row);
      CHECK_THAT(found.Numbers(column)[row], WithinRel(expected.Numbers(column)[row], tolerance) ||
                                                 WithinAbs(expected.Numbers(column)[row], 1e-30));
    }
  }
}

TEST_CASE("Two classes with two outputs are the binary problem") {
  const auto [many, binary] = GENERATE(table<std::string, std::string>(
      {{"--mixture 1", "--mixture 1"},
       {"--teacher argmax --noise 0.2", "--teacher sign --noise 0.2"},
       {"--teacher argmax", "--teacher sign"}}));
  const std::string sizes = " --isotropic 1000 --ridge 0,1e-6,0.1,inf --samples 300,2000,1e6 ";
  const std::string two_outputs = "--classes 2 " + many + sizes;
  const std::string one_output = binary + sizes;
  for (const std::string loss : {"--loss softmax", "--loss logistic"}) {
    CheckSameColumns(two_outputs + loss, one_output + loss,
                     {"test_error_rate", "test_loss", "train_loss"}, 3e-5);
  }
  CheckSameColumns(two_outputs + "--loss square", one_output + "--loss square",
                   {"test_error_rate", "train_error_rate"}, 1e-7);
}

TEST_CASE("Two unequal classes are the binary mixture") {
  const std::string rest = GENERATE(as<std::string>(), "--loss logistic", "--loss square") +
                           GENERATE(as<std::string>(), " ", " --intercept ") +
                           "--isotropic 1000 --mixture 1 --ridge 0,0.1 --samples 2000,9000";
  const std::string many = "--classes 2 --shares 0.2/0.8 " + rest;
  CheckSameColumns(many, "--balance 0.2 " + rest, {"test_error_rate"}, 1e-5);
  CHECK_THAT(First("test_1_recall", "predict " + many),
             WithinRel(First("test_sensitivity", "predict --balance 0.2 " + rest), 1e-5));
}

// Unpenalised, m is the population's S'^2 / (K + S'^2) with S'^2 = S^2 K / (K - 1), and the loss is
// the population's over 1 - D / n.
TEST_CASE("Least squares on many classes has its closed form") {
  const std::string command =
      "predict --isotropic 100 --classes 5 --mixture 2 --intercept --samples 400";
  CHECK_THAT(First("m", command), WithinRel(0.5, 1e-12));
  CHECK_THAT(First("test_loss", command), WithinRel(0.8 * 0.5 / 2 / 0.75, 1e-12));
  // The largest of three standard normals has the mean 3 / (2 sqrt(pi)).
  CHECK_THAT(First("m", "predict --isotropic 100 --classes 3 --teacher argmax --samples 400"),
             WithinRel(0.75 * std::numbers::inv_sqrtpi, 1e-12));
}

TEST_CASE("The matrix equations give the symmetric solution at nearly equal shares") {
  const TemporaryFolder folder;
  WriteFile("levels.csv", "eigenvalue,power,multiplicity\n0.1,1,20\n0.01,0.02,200\n");
  const std::string rest =
      "--spectrum levels.csv --classes 3 --mixture 1.5 --ridge 0,0.3 --samples 400,4000 --loss " +
      GENERATE(as<std::string>(), "softmax", "square");
  CheckSameColumns("--shares 0.333333/0.333333/0.333334 " + rest, rest,
                   {"test_error_rate", "train_loss", "m", "q"}, 2e-4);
}

TEST_CASE("The symmetric proximal point is the general one") {
  std::mt19937 random(1);  // NOLINT(*-msc*, bugprone-random-generator-seed)
  std::normal_distribution<double> normal;
  for (int i = 0; i < 100; ++i) {
    const int count = 2 + i % 9;
    const double v = std::exp(3 * normal(random));
    const double size = std::exp(normal(random));
    const ClassOutputs omega =
        ClassOutputs::NullaryExpr(count, [&] { return size * normal(random); });
    const SoftmaxChannel channel(count);
    const Eigen::MatrixXd turned = channel.basis().transpose() * omega.matrix();
    const Eigen::MatrixXd response = v * Eigen::MatrixXd::Identity(count - 1, count - 1);
    const auto miss = [&](const SoftmaxChannel::Response& general,
                          const ClassOutputs& displacement) {
      return (v * channel.basis() * general.force - displacement.matrix()).norm();
    };
    CAPTURE(i, v);
    CHECK(miss(channel.Respond(0, turned, response), SoftmaxProximal(omega, v).displacement) <
          1e-6);
    CHECK(miss(channel.RespondAtMargin(0, turned, response, Eigen::VectorXd::Ones(1)),
               DisplacementToMargin(omega, 1)) < 1e-10);
  }
}

TEST_CASE("Sobol's points and the grid give the same averages, also of rare errors") {
  const ManyClasses classes{GENERATE(ManyClasses::Kind::kMixture, ManyClasses::Kind::kArgmax), 4};
  const SymmetricFields fields{GENERATE(0.5, 3.0, 12.0), 1.5};
  const auto mean_loss = [&](SymmetricNodes& nodes) {
    double sum = 0;
    nodes.ForEach(fields, {.soft = true}, 2,
                  [&](const ClassNode& node) { sum += node.weight * CrossEntropy(node.omega); });
    return sum;
  };
  CHECK_THAT(mean_loss(*SobolFields(classes)), WithinRel(mean_loss(*GridOfLeads(classes)), 5e-4));
}

TEST_CASE("A softmax student lies between the Bayes error and chance, in any order of solving") {
  std::mt19937 random(2);  // NOLINT(*-msc*, bugprone-random-generator-seed)
  std::uniform_real_distribution<double> uniform;
  const Spectrum spectrum = Spectrum({{1, 1, 30}, {0.01, 1e-4, 300}}).ClassMean(2);
  const ManyClasses classes{.count = 3};
  const double bayes = ErrorRate(classes, {2 * std::sqrt(1.5), 1});
  Solver solver(spectrum);
  Problem problem{.loss = Loss::Softmax()};
  problem.teacher.law = LabelLaw::Many(classes);
  for (int i = 0; i < 12; ++i) {
    problem.samples = std::pow(10, 7 * uniform(random));
    problem.ridge = i % 3 == 0 ? 0 : std::pow(10, 16 * uniform(random) - 8);
    const Solution solution = solver.Solve(problem);
    CAPTURE(problem.samples, problem.ridge);
    REQUIRE(solution.status == Status::kOk);
    CHECK(solution.test_error_rate > bayes);
    CHECK(solution.test_error_rate < 2.0 / 3);
    CHECK(solution.train_error_rate < solution.test_error_rate);
    CHECK_THAT(Solver(spectrum).Solve(problem).test_error_rate,
               WithinRel(solution.test_error_rate, 1e-5));
  }
}

TEST_CASE("The best ridge of many classes beats its neighbours") {
  const std::string command =
      "predict --isotropic 100 --classes 3 --teacher argmax --noise 0.1 --loss softmax --samples "
      "300";
  const double best = First("ridge", command + " --ridge best");
  const auto error = [&](double ridge) {
    return First("test_error_rate", fmt::format("{} --ridge {}", command, ridge));
  };
  CHECK(error(best) < std::min(error(best * 1.1), error(best / 1.1)));
  // On isotropic features, nothing beats the class means (Mignacco et al. 2020).
  CHECK(std::isinf(First("ridge",
                         "predict --isotropic 100 --classes 3 --mixture 1 --loss softmax --ridge "
                         "best --samples 300")));
}

TEST_CASE("Students of many classes agree with training") {
  const TemporaryFolder folder;
  WriteFile("levels.csv", "eigenvalue,power,multiplicity\n0.05,1,40\n0.01,0.1,80\n");
  CheckAgainstSimulation(GENERATE(
      "--isotropic 100 --classes 3 --mixture 1.5 --loss softmax --ridge 0,0.1 --samples 150,1500",
      "--spectrum levels.csv --classes 6 --teacher argmax --noise 0.1 --loss softmax --ridge 0.3 "
      "--samples 100,600",
      "--spectrum levels.csv --classes 4 --teacher argmax --ridge 0,1 --samples 60,600",
      "--spectrum levels.csv --classes 3 --mixture 1.5 --shares 0.6/0.3/0.1 --intercept --loss "
      "softmax --ridge 0.3 --samples 600",
      "--spectrum levels.csv --classes 4 --mixture 2 --shares 0.4/0.3/0.2/0.1 --ridge 0.3 "
      "--samples 600"));
}

TEST_CASE("What many classes do not combine with is refused by name") {
  const auto [options, reason] = GENERATE(table<std::string, std::string>({
      {"--power-law 1.5,2 --classes 3 --teacher argmax", "power law"},
      {"--isotropic 3 --classes 5 --mixture 1", "at least 4 modes"},
      {"--isotropic 99 --classes 31 --mixture 1", "at most 30 classes"},
      {"--isotropic 99 --classes 3 --mixture 1 --l1 1", "no other penalty"},
      {"--isotropic 99 --classes 3 --mixture 1 --temperature 1", "temperature"},
      {"--isotropic 99 --classes 3 --mixture 1 --loss hinge", "square loss"},
      {"--isotropic 99 --classes 3 --mixture 1 --flip 0.1", "flips"},
      {"--isotropic 99 --classes 3 --teacher sign", "--teacher argmax"},
      {"--isotropic 99 --teacher argmax", "--classes"},
      {"--isotropic 99 --classes 3 --mixture 1 --shares 0.5/0.5", "need 3 shares"},
      {"--isotropic 99 --classes 2 --mixture 1 --shares 0.5/0.6", "sum to 1"},
      {"--isotropic 99 --classes 2 --teacher argmax --shares 0.4/0.6", "need a mixture"},
  }));
  const std::string command = "predict --samples 100 " + options;
  CHECK_THAT(Refusal([&] { Run(command); }), Mentions(reason));
}

}  // namespace
}  // namespace replicurve::testing
