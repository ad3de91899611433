// Students other than ridge regression, on real data.

#include "validation/real_data/fitter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/numbers.h"
#include "model/data/gram.h"
#include "tests/data_sets.h"
#include "tests/testing.h"
#include "validation/real_data/trainer.h"

namespace replicurve::testing {
namespace {

Rows FirstRows(Eigen::Index count) {
  Rows rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Eigen::MatrixXd Outputs(const std::unique_ptr<Fitter>& fitter, Eigen::Index size, double ridge) {
  const std::optional<FittedOutputs> outputs = fitter->Fit(FirstRows(size), ridge, [] {});
  REQUIRE(outputs);
  return outputs ? outputs->At(FirstRows(outputs->direction.rows())) : Eigen::MatrixXd();
}

DataSet ThreeClasses() {
  DataSet data = GaussianData(150, 6, 0.3, 2);
  const Eigen::ArrayXd y = data.labels.col(0);
  data.task = LabelKind::kClasses;
  data.labels.resize(150, 3);
  data.labels << (y < -0.5).cast<double>(), (y.abs() <= 0.5).cast<double>(),
      (y > 0.5).cast<double>();
  return data;
}

TEST_CASE("Ascent in the dual finds the student that Newton's method does on the features") {
  const DataSet classes = GaussianClasses(150, 6, 0.3, 1);
  const DataSet numbers = GaussianData(150, 6, 0.3, 1);
  const DataSet three = ThreeClasses();
  const Selection weights(Formula("if(y>0,3,1)"));
  const std::vector<std::pair<const DataSet*, Learner>> cases = {
      {&classes, {.loss = Loss::Logistic(), .selection = weights}},
      {&classes, {.loss = Loss::SquaredHinge()}},
      {&classes, {.intercept = false, .loss = Loss::Hinge()}},
      {&three, {.loss = Loss::SquaredHinge()}},
      {&numbers, {.loss = Loss::Huber(0.3)}},
      {&numbers, {.loss = Loss::FromFormula(Formula("hypot(1,y-f)*(1+y^2)"))}}};
  for (const auto& [data, learner] : cases) {
    for (const double ridge : {1e-6, 2.0, 1e5}) {
      const Eigen::MatrixXd primal = Outputs(FitterOnFeatures(*data, learner), 100, ridge);
      const Eigen::MatrixXd dual = Outputs(FitterOnKernel(*data, learner, 1), 100, ridge);
      CAPTURE(learner.loss.name(), ridge);
      CHECK((dual - primal).norm() < 2e-3 * primal.norm());
    }
  }
}

TEST_CASE("An infinite ridge leaves the intercept free") {
  DataSet data = GaussianData(150, 6, 0.3, 1);
  data.labels.array() += 10;
  Eigen::VectorXd sorted = data.labels.col(0).head(31);
  std::ranges::sort(sorted);
  const Learner absolute{.loss = Loss::Absolute()};
  const Learner huber{.loss = Loss::Huber(1e-4)};
  for (const double ridge : {1e12, 1e20, kInfinity}) {
    for (const Learner* learner : {&absolute, &huber}) {
      const Eigen::MatrixXd outputs = Outputs(FitterOnFeatures(data, *learner), 31, ridge);
      CHECK((outputs.array() - sorted(15)).abs().maxCoeff() < 1e-6);
    }
  }
}

TEST_CASE("A logistic student's scores have their limits at both ends of the ridge") {
  const DataSet data = GaussianClasses(150, 20, 0.3, 1);
  const Learner learner{.loss = Loss::Logistic()};
  const HeldOutTrainer trainer(data, learner, 1);
  RandomStream random(1, 0);
  const Shuffle split(data, random);
  const auto at = [&](double ridge) {
    const auto outcome = trainer.Train(split, std::array{15.0}, ridge, [] {}).front();
    REQUIRE(outcome);
    return outcome.value_or(Quantities<double>{});
  };
  const Quantities<double> certain = at(0);  // 15 points in 20 dimensions are separable.
  CHECK(certain.test_loss == kInfinity);
  CHECK(std::abs(certain.test_brier - certain.test_error_rate) < 1e-12);
  CHECK(certain.calibration_slope == 0);
  CHECK(std::abs(at(kInfinity).test_auc - at(1e5).test_auc) < 1e-3);
}

// At the minimum, F = K (Y - P) / ridge + b, and each class has as much probability as points.
TEST_CASE("A softmax student meets the conditions of its minimum") {
  const DataSet data = ThreeClasses();
  for (const std::optional<Kernel>& kernel :
       {std::optional<Kernel>(), std::optional(Kernel{.length_scale = 2})}) {
    const Learner learner{.kernel = kernel, .loss = Loss::Logistic()};
    REQUIRE(learner.IsSoftmaxOn(data));
    const Eigen::MatrixXd outputs = Outputs(SoftmaxFitter(data, learner, 1), 100, 0.5);
    const Eigen::ArrayXXd odds = outputs.topRows(100).array().exp();
    const Eigen::MatrixXd forces =
        data.labels.topRows(100).array() - odds.colwise() / odds.rowwise().sum();
    const Eigen::MatrixXd offsets =
        outputs - PoolGram(data, learner, 1).leftCols(100) * forces / 0.5;
    CHECK(forces.colwise().sum().norm() < 1e-3);
    CHECK((offsets.rowwise() - offsets.colwise().mean()).norm() < 2e-3 * outputs.norm());
  }
}

TEST_CASE("A measured penalty reaches least squares, the mean and ridge regression") {
  const TemporaryFolder folder;
  DataSet data = GaussianData(3000, 60, 0.25, 3);
  data.inputs.row(59).setConstant(7);  // A feature that never varies does no harm.
  const std::string measured = "predict " + SavedAs("numbers.csv", data) + " --samples 2000 ";
  const double plain = First("test_mse", measured + "--l1 1e-6");
  CHECK_THAT(plain, WithinRel(First("test_mse", measured + "--ridge 0"), 0.01));
  CHECK_THAT(First("test_r2", measured + "--l1 1e6"), WithinAbs(0, 0.01));
  CHECK_THAT(First("test_mse", measured + "--penalty-formula 50*w^2/2"),
             WithinRel(First("test_mse", measured + "--ridge 50"), 0.01));
}

TEST_CASE("A logistic student's scores on real data are those of its theory on the same law") {
  const TemporaryFolder folder;
  RandomStream random(5, 0);
  DataSet data{.inputs = random.NormalMatrix(20, 20000) / std::sqrt(20.0),
               .task = LabelKind::kClasses};
  data.labels = (2 * data.inputs.colwise().sum().transpose()).unaryExpr([&](double z) {
    return random.Uniform() * (1 + std::exp(-z)) < 1 ? 1.0 : -1.0;
  });
  const Table measured =
      Run("predict " + SavedAs("classes.csv", data) + " --loss logistic --ridge 0.01 --samples 300")
          .table;
  const Table theory = Run("predict --isotropic 20 --signal 4 --teacher logit --loss logistic "
                           "--ridge 0.01 --samples 300")
                           .table;
  for (const char* column : {"test_auc", "test_sensitivity", "test_specificity", "test_loss"})
    CHECK_THAT(measured.Numbers(column)[0], WithinRel(theory.Numbers(column)[0], 0.03));
  // The log-odds given the output are close to m / q times it.
  CHECK_THAT(measured.Numbers("calibration_slope")[0],
             WithinRel(theory.Numbers("m")[0] / theory.Numbers("q")[0], 0.1));
  CHECK(measured.Numbers("test_brier")[0] > theory.Numbers("test_error_rate")[0] / 2);
  CHECK(measured.Numbers("test_brier")[0] < theory.Numbers("test_error_rate")[0]);
}

TEST_CASE("Students that no trainer covers are refused") {
  const DataSet three = ThreeClasses();
  const DataSet numbers = GaussianData(50, 3, 0.1, 1);
  const auto refusal = [](const DataSet& data, const Learner& learner, double ridge = 1) {
    return Refusal([&] { Check(data, learner, std::array{PoolPoint{20, ridge}}); });
  };
  CHECK_THAT(refusal(numbers, {.loss = Loss::Hinge()}), Mentions("needs classes"));
  CHECK_THAT(refusal(three, {.loss = Loss::ZeroOne()}), Mentions("not convex"));
  CHECK_THAT(refusal(numbers, {.kernel = Kernel(), .penalty = {1}}), Mentions("a kernel lacks"));
  CHECK_THAT(refusal(three, {.loss = Loss::Logistic()}, 0), Mentions("positive ridge"));
  CHECK_THAT(refusal(three, {.loss = Loss::Logistic(), .penalty = {1}}), Mentions("many classes"));
  CHECK_THAT(refusal(numbers, {.selection = Selection(Formula("abs(z)"))}), Mentions("y alone"));
}

}  // namespace
}  // namespace replicurve::testing
