#include "replicurve/pool.h"

#include <Eigen/LU>

#include "linalg/band_reduction.h"
#include "model/data/gram.h"
#include "replicurve/simulation.h"
#include "replicurve/solver.h"
#include "tests/data_sets.h"
#include "tests/testing.h"
#include "validation/data/random_stream.h"

namespace replicurve::testing {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

PoolSolution SolveOne(const DataSet& data, const Learner& learner, PoolPoint point,
                      Method method = Method::kAutomatic) {
  return PredictHeldOut(data, learner, {&point, 1}, {method}).front();
}

// Solves the bordered normal equations once for each point.
double RefittedLeaveOneOut(const MatrixXd& gram, const MatrixXd& labels, double ridge,
                           bool intercept) {
  const Index size = gram.rows();
  double sum = 0;
  for (Index out = 0; out < size; ++out) {
    MatrixXd system = gram + ridge * MatrixXd::Identity(size, size);
    MatrixXd right = labels;
    Eigen::VectorXd at_point = gram.col(out);
    system.row(out).setConstant(intercept ? 1 : 0);  // Its place serves the intercept.
    system.col(out).setConstant(intercept ? 1 : 0);
    system(out, out) = intercept ? 0 : 1;
    right.row(out).setZero();
    at_point(out) = 1;
    sum +=
        (labels.row(out) - at_point.transpose() * system.partialPivLu().solve(right)).squaredNorm();
  }
  return sum / static_cast<double>(size);
}

void CheckAgainstSplits(const DataSet& data, const Learner& learner, PoolPoint point, Method method,
                        double tolerance) {
  const PoolSolution theory = SolveOne(data, learner, point, method);
  const Measurement measured =
      MeasureHeldOut(data, learner, {&point, 1}, {.trials = 300}).measurements[0][0];
  const auto agrees = [&](const Estimate& estimate) {
    return WithinAbs(estimate.mean(), tolerance * estimate.mean() + 3 * estimate.standard_error());
  };
  CAPTURE(point.samples, *point.ridge);
  CHECK_THAT(theory.test_mse, agrees(measured.test_mse));
  if (method == Method::kCavity) CHECK_THAT(theory.train_mse, agrees(measured.train_mse));
  if (!data.classifies()) return;
  CHECK_THAT(theory.test_error_rate, agrees(measured.test_error_rate));
  CHECK_THAT(theory.test_auc, agrees(measured.test_auc));
}

TEST_CASE("The band form reproduces its matrix, off the border") {
  const Index size = GENERATE(3, 8, 39, 41, 129, 700);
  const double border = GENERATE(0, 1);
  const Index width = GENERATE(1, 2);
  const MatrixXd points = RandomStream(size, 0).NormalMatrix(5, size);
  const MatrixXd gram = GramMatrix({.length_scale = 2}, points);
  PaddedMatrix matrix(size + width, size + width);
  matrix.view().setZero();
  matrix.view().col(0).tail(size).setConstant(border);
  matrix.view().bottomRightCorner(size, size) = gram;
  const auto [q, t, eigenvalues] =
      ReduceToBand(std::move(matrix), width, 0, 2, [](double /*share*/) {});
  MatrixXd expected = MatrixXd::Zero(q.cols(), q.cols());
  for (Index k = 0; k <= width; ++k)
    expected.diagonal(k) = expected.diagonal(-k) = t.entries.row(k).head(q.cols() - k);
  CHECK((q.transpose() * gram * q - expected).norm() < 1e-13 * gram.norm());
  CHECK((q.transpose() * q).isIdentity(1e-13));
  CHECK(border * q.colwise().sum().norm() < 1e-12);
  CHECK_THAT(eigenvalues.sum(), WithinRel(expected.trace(), 1e-13));
  const auto [values, vectors] = Diagonalise(t);
  CHECK((expected * vectors - vectors * values.asDiagonal()).norm() < 1e-13 * gram.norm());
}

TEST_CASE("A large pool gives the same curve on either band") {
  const DataSet data = GaussianData(1501, 6, 0.2, 1);
  const Learner learner{.kernel = Kernel{.kind = Kernel::Kind::kMatern, .length_scale = 2}};
  const std::vector<PoolPoint> points = {{400, 0.1}, {400, 0}};  // Ridge 0 needs the narrow one.
  const auto first_of = [&](std::size_t count) {
    return PredictHeldOut(data, learner, std::span(points).first(count), {Method::kSpectral})
        .front();
  };
  const PoolSolution wide = first_of(1);
  const PoolSolution narrow = first_of(2);
  CHECK_THAT(wide.test_mse, WithinRel(narrow.test_mse, 1e-11));
  CHECK_THAT(wide.train_mse, WithinRel(narrow.train_mse, 1e-11));
}

TEST_CASE("On the whole pool, the prediction is leave-one-out by refitting") {
  const Index features = GENERATE(4, 29, 60);
  const bool intercept = GENERATE(false, true);
  const double ridge = GENERATE(1e-4, 2.0);
  DataSet data = GaussianData(30, features, 0.2, features);
  data.inputs.array() += 0.5;
  const Kernel laplace{.kind = Kernel::Kind::kMatern, .length_scale = 3};
  const MatrixXd linear = data.inputs.transpose() * data.inputs;
  CAPTURE(features, intercept, ridge);
  CHECK_THAT(SolveOne(data, {.intercept = intercept}, {30, ridge}).test_mse,
             WithinRel(RefittedLeaveOneOut(linear, data.labels, ridge, intercept), 1e-9));
  const MatrixXd gram = GramMatrix(laplace, data.inputs);
  const double refitted = RefittedLeaveOneOut(gram, data.labels, ridge, intercept);
  CHECK_THAT(SolveOne(data, {laplace, intercept}, {30, ridge}).test_mse,
             WithinRel(refitted, 1e-10));
  CHECK_THAT(SolveOne({gram, true, data.labels}, {.intercept = intercept}, {30, ridge}).test_mse,
             WithinRel(refitted, 1e-10));
}

TEST_CASE("Kernels on data have their documented values") {
  const MatrixXd points{{3, 0, 0}, {4, 2, 0}};
  CHECK_THAT(GramMatrix({.length_scale = 2}, points)(0, 1), WithinRel(std::exp(-13.0 / 8), 1e-14));
  CHECK_THAT(GramMatrix({.kind = Kernel::Kind::kSeries, .coefficients = {1, 2, 1}}, points)(0, 1),
             WithinRel(25.0, 1e-14));
  const MatrixXd nngp = GramMatrix({.kind = Kernel::Kind::kNngp}, points);
  CHECK_THAT(nngp(0, 1), WithinRel(5 * (0.6 + 0.8 * std::acos(-0.8)) / std::numbers::pi, 1e-14));
  CHECK(nngp.col(2).isZero());
}

TEST_CASE("Leave-one-out has scikit-learn's values, and the limit of a singular matrix") {
  const TemporaryFolder folder;
  WriteFile("four.csv", "a,b,c,d,e,y\n1,0,0,0,0,1\n0,1,0,0,0,2\n0,0,1,0,0,4\n0,0,0,1,0,9\n");
  CHECK_THAT(First("test_mse", "predict --data four.csv --label y --task regression --samples 4"),
             WithinRel(152.0 / 9, 1e-12));
  WriteFile("three.csv", "x,y\n1,1.0\n1,2.0\n4,3.5\n");
  CHECK_THAT(
      First("test_mse", "predict --data three.csv --label y --no-intercept --ridge 1 --samples 3"),
      WithinRel(0.5411522633745, 1e-11));
  const DataSet singular{MatrixXd{{1, 1, 0}, {1, 1, 0}, {0, 0, 1}}, true, Eigen::Vector3d(0, 2, 5)};
  const PoolSolution fit = SolveOne(singular, {.intercept = false}, {3});
  CHECK_THAT(fit.train_mse, WithinRel(2.0 / 3, 1e-12));  // Of the fit 1, 1, 5.
  CHECK_THAT(fit.test_mse, WithinRel(11, 1e-12));
}

TEST_CASE("On Gaussian data both methods give the exact error of least squares") {
  const Method method = GENERATE(Method::kSpectral, Method::kCavity);
  const DataSet data = GaussianData(20000, 40, 0.25, 1);
  CHECK_THAT(SolveOne(data, {.intercept = false}, {200}, method).test_mse,
             WithinRel(0.25 * 199 / 159, 0.03));
  CHECK_THAT(SolveOne(data, {}, {200}, method).gaussian_ratio, WithinRel(1, 0.005));
  CHECK(SolveOne(data, {}, {41}, method).status == Status::kDiverges);
}

TEST_CASE("Predictions agree with students trained on random parts of the pool") {
  const Method method = GENERATE(Method::kSpectral, Method::kCavity);
  const double samples = GENERATE(60, 150);
  const double tolerance = method == Method::kCavity ? 0.03 : 0.07;
  CheckAgainstSplits(GaussianData(200, 20, 0.3, 2), {}, {samples, 0.5}, method, tolerance);
  CheckAgainstSplits(GaussianData(200, 300, 0.3, 3), {.intercept = false}, {samples, 3}, method,
                     tolerance);
  CheckAgainstSplits(GaussianClasses(200, 8, 0.3, 4), {Kernel{.length_scale = 2}}, {samples, 0.3},
                     method, tolerance);
}

TEST_CASE("The cavity method knows how often a copy is in the training set") {
  std::vector<Index> rows(200);
  for (Index i = 0; i < 200; ++i) rows[i] = i < 100 ? i : i % 40;
  const DataSet data = GaussianData(100, 5, 0.5, 5).Subset(rows);
  const Learner laplace{Kernel{.kind = Kernel::Kind::kMatern, .length_scale = 2}};
  for (const double samples : {50, 100, 160})
    CheckAgainstSplits(data, laplace, {samples, 1e-3}, Method::kCavity, 0.03);
  CHECK(SolveOne(data, laplace, {100, 0}).status == Status::kOk);
}

TEST_CASE("Shifting the labels, or scaling features and ridge together, changes no error") {
  const Index features = GENERATE(6, 90);
  const double scale = GENERATE(1e-15, 1e15);
  DataSet data = GaussianData(60, features, 0.1, 7);
  const double error = SolveOne(data, {}, {30, 0.1}).test_mse;
  data.labels.array() += 1000;
  data.inputs = scale * (data.inputs.array() + 100);
  CHECK_THAT(SolveOne(data, {}, {30, 0.1 * scale * scale}).test_mse, WithinRel(error, 1e-8));
}

TEST_CASE("Least squares keeps features of very different scales") {
  DataSet data = GaussianData(80, 4, 0.1, 8);
  const double error = SolveOne(data, {}, {80}).test_mse;
  data.inputs.row(0) *= 1e-9;
  CHECK_THAT(SolveOne(data, {}, {80}).test_mse, WithinRel(error, 1e-6));
}

TEST_CASE("No ridge is better than the best, which may be a limit") {
  const bool classes = GENERATE(false, true);
  const DataSet data = (classes ? GaussianClasses : GaussianData)(120, 30, 0.5, 9);
  const auto error = classes ? &PoolSolution::test_error_rate : &PoolSolution::test_mse;
  const PoolSolution best = SolveOne(data, {}, {50, std::nullopt});
  for (const double factor : {0.0, 0.1, 0.9, 1.1, 10.0})
    CHECK(best.*error <= SolveOne(data, {}, {50, factor * best.ridge}).*error);
  CHECK(SolveOne(GaussianData(120, 5, 0, 9), {}, {50, std::nullopt}).ridge == 0);
}

TEST_CASE("A ridge below the rounding of a smooth kernel gives no number") {
  const DataSet data = GaussianData(200, 1, 0.1, 10);
  CHECK(SolveOne(data, {Kernel{}}, {150, 0}).status == Status::kOutOfRange);
  CHECK(SolveOne(data, {Kernel{}}, {150, std::nullopt}).status == Status::kOk);
}

TEST_CASE("Whole groups are held out") {
  const TemporaryFolder folder;
  std::vector<Index> rows(240);
  for (Index i = 0; i < 240; ++i) rows[i] = i % 60;
  DataSet data = GaussianData(60, 10, 100, 11).Subset(rows);
  for (Index i = 0; i < 240; ++i) data.inputs(0, i) = static_cast<double>(i % 60);
  const std::string options = SavedAs("d.csv", data) + " --kernel laplace --ridge 0.01";
  CHECK(First("test_mse_sim", "validate --samples 180 --ignore x0 --keep-repeats" + options) < 10);
  CHECK(First("test_mse_sim", "validate --samples 180 --group x0" + options) > 70);
  CHECK(First("test_mse", "predict --samples 50 --group x0" + options) > 70);
  CHECK_THAT(Refusal([&] { Run("validate --samples 237 --group x0" + options); }),
             Mentions("at most 236"));
}

TEST_CASE("A pool's spectrum has the exponents that its data were drawn with") {
  const DataSet data = GaussianData(4000, 200, 0.1, 12);
  const PoolSpectrum spectrum = SpectrumOfPool(data, {});
  CHECK_THAT(spectrum.eigenvalue_decay.exponent, WithinAbs(1, 0.03));
  CHECK_THAT(spectrum.power_decay.exponent, WithinAbs(1, 3 * spectrum.power_decay.standard_error));
  CHECK(spectrum.power_decay.standard_error < 0.3);
  const Spectrum read(spectrum.levels);
  CHECK_THAT(read.signal(), WithinRel(data.LabelVariance(), 1e-10));
  CHECK_THAT(read.trace(), WithinRel(data.Spread() * data.Spread(), 1e-10));
}

TEST_CASE("On Fashion-MNIST the methods keep their stated accuracy") {
  const auto [method, tolerance] = GENERATE(std::pair("cavity", 0.03), std::pair("spectral", 0.07));
  const Result result = Run(
      "validate --pool 500 --kernel rbf --ridge 0.01 --samples 100,250,440 --trials 200 --method " +
      std::string(method) + FashionOptions());
  CHECK_THAT(result.verdict, Mentions("agreement: at"));
  for (std::size_t row = 0; row < 3; ++row) {
    const auto at = [&](const char* column) { return result.table.Numbers(column)[row]; };
    CHECK_THAT(at("test_mse"), WithinRel(at("test_mse_sim"), tolerance));
    CHECK_THAT(at("test_error_rate"), WithinRel(at("test_error_rate_sim"), 0.1));
  }
}

TEST_CASE("Requests that do not fit real data are refused") {
  const TemporaryFolder folder;
  const std::string data = SavedAs("d.csv", GaussianData(20, 2, 0.1, 13));
  const auto refusal = [](const std::string& line) { return Refusal([&] { Run(line); }); };
  CHECK_THAT(refusal("predict --samples 21" + data), Mentions("forecast goes beyond"));
  CHECK_THAT(refusal("predict --noise 1" + data), Mentions("--noise does not combine"));
  CHECK_THAT(refusal("predict --loss hinge" + data), Mentions("needs classes"));
  CHECK_THAT(refusal("predict --isotropic 5 --samples 3 --pool 3"),
             Mentions("--pool needs --data"));
  WriteFile("y", "1.5\n2\n3\n");
  CHECK_THAT(refusal("predict --labels y --gram " + WriteFile("k", "1 2 0\n2 1 0\n0 0 1\n")),
             Mentions("not positive"));
  CHECK_THAT(refusal("predict --labels y --gram " + WriteFile("k", "1 0 0\n0.5 1 0\n0 0 1\n")),
             Mentions("not symmetric"));
  const DataSet long_table = GaussianData(2000000, 1, 0.1, 14);
  CHECK_THAT(Refusal([&] { static_cast<void>(SolveOne(long_table, {Kernel{}}, {10})); }),
             Mentions("--pool N"));
}

}  // namespace
}  // namespace replicurve::testing
