#include <cmath>
#include <numbers>

#include "model/quantity_table.h"
#include "replicurve/pool.h"
#include "replicurve/simulation.h"
#include "tests/data_sets.h"
#include "tests/testing.h"
#include "theory/numerics/anderson.h"
#include "theory/numerics/normal_nodes.h"
#include "theory/replica/channels/softmax_channel.h"
#include "validation/data/random_stream.h"

namespace replicurve::testing {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

PoolSolution ByCavity(const DataSet& data, const Learner& learner, PoolPoint point) {
  return PredictHeldOut(data, learner, {&point, 1}, {Method::kCavity}).front();
}

// Gaussian clouds around random centres.
DataSet Clouds(Index size, Index features, Index classes, double separation) {
  RandomStream random(classes, 0);
  DataSet data{random.NormalMatrix(features, size), false, MatrixXd::Zero(size, classes),
               LabelKind::kClasses};
  for (Index i = 0; i < size; ++i) data.labels(i, i % classes) = 1;
  data.inputs += separation * random.NormalMatrix(features, classes) * data.labels.transpose();
  return data;
}

// Every quantity that the theory gives.
void CheckAgainstTraining(const DataSet& data, const Learner& learner, PoolPoint point,
                          double tolerance) {
  const PoolSolution theory = ByCavity(data, learner, point);
  const Measurement trained =
      MeasureHeldOut(data, learner, {&point, 1}, {.trials = 150}).measurements[0][0];
  const auto agrees = [&](const Estimate& estimate) {
    return WithinAbs(estimate.mean(), tolerance * estimate.mean() + 3 * estimate.standard_error());
  };
  CAPTURE(learner.loss.name(), point.samples);
  REQUIRE(std::isfinite(theory.test_loss));
  for (const Quantity& quantity : kQuantities) {
    CAPTURE(quantity.name);
    if (!std::isnan(theory.*quantity.value))
      CHECK_THAT(theory.*quantity.value, agrees(trained.*quantity.estimate));
  }
  REQUIRE(theory.class_recall.size() == trained.class_recall.size());
  for (std::size_t k = 0; k < theory.class_recall.size(); ++k)
    CHECK_THAT(theory.class_recall[k], agrees(trained.class_recall[k]));
}

TEST_CASE("Anderson's acceleration solves a linear map that plain steps cannot") {
  const Eigen::Vector3d slopes(-3, 0.5, 0.999);
  Anderson anderson(4);
  VectorXd x = VectorXd::Zero(3);
  for (int step = 0; step < 12; ++step)
    x = anderson.Next(x, (slopes.array() - 1) * x.array() + 1, VectorXd::Ones(3), 1);
  CHECK(x.isApprox(Eigen::Vector3d(0.25, 2, 1000), 1e-6));
}

TEST_CASE("Sobol nodes average over a Gaussian") {
  const MatrixXd nodes = SobolNormals(3, 2048, 1);
  CHECK((nodes * nodes.transpose() / 4096).isIdentity(1e-12));
  CHECK_THAT(nodes.colwise().maxCoeff().mean(), WithinRel(1.5 * std::numbers::inv_sqrtpi, 1e-3));
}

TEST_CASE("On two classes the softmax channel is the logistic loss's proximal map") {
  const double v = GENERATE(0.01, 3.0, 1e5);
  const double omega = GENERATE(-20.0, 0.3, 6.0);
  const SoftmaxChannel::Response response =
      SoftmaxChannel(2).Respond(1, MatrixXd{{omega}}, MatrixXd{{v}});
  const Loss::Proximal logistic = Loss::Logistic().Prox(std::numbers::sqrt2 * omega, 2 * v);
  CHECK_THAT(response.force(0), WithinRel(-std::numbers::sqrt2 * logistic.slope, 1e-7));
  CHECK_THAT(response.curvature(0), WithinRel(2 * logistic.curvature, 1e-3));
}

TEST_CASE("The softmax channel's curvature is the derivative of its force") {
  const SoftmaxChannel channel(4);
  const MatrixXd root = RandomStream(1, 0).NormalMatrix(3, 3);
  const MatrixXd v = 4 * root * root.transpose();
  const MatrixXd omega{{1}, {-2}, {0.5}};
  const MatrixXd steps = 1e-4 * MatrixXd::Identity(3, 3);
  const MatrixXd change = channel.Respond(2, omega.replicate(1, 3) - steps, v).forces -
                          channel.Respond(2, omega.replicate(1, 3) + steps, v).forces;
  CHECK(channel.Respond(2, omega, v).curvature.isApprox(change / 2e-4, 1e-3));
}

TEST_CASE("For a quadratic loss, the general cavity method is that of ridge regression") {
  const Index features = GENERATE(12, 200);
  const bool intercept = GENERATE(false, true);
  const double samples = GENERATE(40, 120);
  const DataSet data = GaussianClasses(120, features, 0.3, 1);
  const PoolSolution ridge = ByCavity(data, {.intercept = intercept}, {samples, 2});
  const PoolSolution huber =
      ByCavity(data, {.intercept = intercept, .loss = Loss::Huber(1e3)}, {samples, 2});
  CAPTURE(features, intercept, samples);
  for (const auto value : {&PoolSolution::test_mse, &PoolSolution::train_mse,
                           &PoolSolution::test_error_rate, &PoolSolution::test_auc})
    CHECK_THAT(huber.*value, WithinRel(ridge.*value, 2e-3));
}

TEST_CASE("The cavity method resolves residuals that are tiny beside the labels") {
  const DataSet data = GaussianData(200, 8, 1e-10, 1);
  CHECK_THAT(ByCavity(data, {.loss = Loss::Huber(1)}, {60, 0}).test_mse,
             WithinRel(ByCavity(data, {}, {60, 0}).test_mse, 2e-3));
}

TEST_CASE("The cavity method agrees with trained students of any convex loss") {
  const DataSet classes = GaussianClasses(400, 20, 0.5, 2);
  CheckAgainstTraining(classes, {.loss = Loss::Logistic()}, {150, 0.5}, 0.03);
  CheckAgainstTraining(classes, {.kernel = Kernel{.length_scale = 2}, .loss = Loss::Hinge()},
                       {150, 1}, 0.05);
  CheckAgainstTraining(GaussianData(300, 40, 0.3, 3), {.penalty = {.l1 = 2}}, {100, 0}, 0.03);
  CheckAgainstTraining(Clouds(240, 10, 3, 0.4), {.loss = Loss::Logistic()}, {120, 2}, 0.03);
}

TEST_CASE("The cavity method takes formulas, weights and copied rows") {
  const TemporaryFolder folder;
  std::vector<Index> rows(400);
  for (Index i = 0; i < 400; ++i) rows[i] = i % 300;
  const Result result =
      Run("validate --method cavity --loss-formula log(1+exp(-y*f)) --weight-formula 3+2*y "
          "--penalty-formula abs(w)^1.5 --samples 200 --trials 100" +
          SavedAs("d.csv", GaussianClasses(300, 10, 0.5, 4).Subset(rows)));
  for (const std::string column : {"test_error_rate", "test_sensitivity", "test_loss"}) {
    CHECK_THAT(result.table.Numbers(column)[0],
               WithinRel(result.table.Numbers(column + "_sim")[0], 0.04));
  }
}

TEST_CASE("The softmax's cavity method is the same on features and on their Gram matrix") {
  const DataSet data = Clouds(45, 5, 3, 0.6);
  const DataSet gram{data.inputs.transpose() * data.inputs, true, data.labels, data.task};
  const Learner learner{.loss = Loss::Logistic()};
  CHECK_THAT(ByCavity(gram, learner, {30, 2}).test_loss,
             WithinRel(ByCavity(data, learner, {30, 2}).test_loss, 1e-5));
}

TEST_CASE("On noise the cavity method's AUC is a half, although the intercept varies most") {
  double sum = 0;
  for (int seed = 0; seed < 8; ++seed)
    sum += ByCavity(GaussianClasses(200, 30, 1e9, seed), {.loss = Loss::Logistic()}, {200, 1e5})
               .test_auc;
  CHECK_THAT(sum / 8, WithinAbs(0.5, 0.06));
}

TEST_CASE("The cavity method finds a classifier's best ridge") {
  const DataSet data = GaussianClasses(200, 30, 0.5, 5);
  const Learner learner{.loss = Loss::Logistic()};
  const PoolSolution best = ByCavity(data, learner, {80, std::nullopt});
  for (const double factor : {0.1, 10.0})
    CHECK(best.test_error_rate <
          ByCavity(data, learner, {80, factor * best.ridge}).test_error_rate);
}

TEST_CASE("By default the cavity method takes a student where it holds, whatever the sweep") {
  const TemporaryFolder folder;
  const std::string line =
      "predict --loss logistic --ridge 1" + SavedAs("d.csv", GaussianClasses(600, 10, 1, 6));
  const Table sweep = Run(line + " --samples 8,400,500,600").table;
  CHECK(sweep.Find("method")->words ==
        std::vector<std::string>{"measured", "cavity", "cavity", "cavity"});
  CHECK_THAT(First("test_auc", line + " --samples 500 --threads 1"),
             WithinRel(sweep.Numbers("test_auc")[2], 1e-10));

  DataSet levered = GaussianData(300, 5, 0.3, 7);
  levered.inputs.leftCols(2) *= 50;
  CHECK(ByCavity(levered, {.penalty = {.l1 = 1}}, {100, 0}).status == Status::kApproximate);
}

TEST_CASE("An error rate that hangs on a few neighbours is measured") {
  const Table table =
      Run("validate --pool 500 --kernel rbf --ridge 0.01 --samples 80 --trials 400" +
          FashionOptions())
          .table;
  CHECK(table.Find("method")->words[0] == "measured");
  CHECK_THAT(table.Numbers("test_error_rate")[0],
             WithinRel(table.Numbers("test_error_rate_sim")[0], 0.02));
}

TEST_CASE("The cavity method refuses what it does not cover") {
  const DataSet data = Clouds(30, 3, 3, 1);
  const auto refusal = [&](const Learner& learner, double ridge) {
    return Refusal([&] { static_cast<void>(ByCavity(data, learner, {20, ridge})); });
  };
  CHECK_THAT(refusal({.loss = Loss::Hinge()}, 1), Mentions("several outputs"));
  CHECK_THAT(refusal({.loss = Loss::Logistic()}, HUGE_VAL), Mentions("finite ridge"));
}

TEST_CASE("A stored table of the mixture method still opens") {
  const TemporaryFolder folder;
  WriteFile(
      "old.csv",
      "samples,ridge,test_error_rate,method,status\n50,1,0.2,mixture,ok\n90,1,0.1,mixture,ok\n");
  CHECK(ReadTable("old.csv").Find("method")->words[0] == "mixture");
}

}  // namespace
}  // namespace replicurve::testing
