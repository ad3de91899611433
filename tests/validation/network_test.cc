#include "io/numeric_file.h"
#include "linalg/lapack.h"
#include "replicurve/gap.h"
#include "tests/data_sets.h"
#include "tests/testing.h"
#include "validation/networks/drift.h"
#include "validation/networks/flatness.h"
#include "validation/networks/refit.h"

namespace replicurve::testing {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// A small network on 300 examples of three classes, or of two.
struct SmallProblem {
  SmallProblem(Activation activation, Index outputs)
      : shape{{3, 4, 3, outputs}, activation, true},
        parameters(RandomStream(1, 0).NormalMatrix(shape.parameter_count(), 1) / 2) {
    if (outputs > 1) data.labels = MatrixXd::Identity(3, 3).replicate(100, 1);
    for (Index i = 0; i < data.size(); ++i) rows.push_back({i, i});
  }

  [[nodiscard]] VectorXd Gradient(Criterion criterion, const VectorXd& at) const {
    Pass<double> pass(shape);
    VectorXd gradient;
    MeanLossGradient(pass, at, criterion, {&data, rows}, gradient);
    return gradient;
  }

  DataSet data = GaussianClasses(300, 3, 0.1, 1);
  std::vector<Example> rows;
  NetworkShape shape;
  VectorXd parameters;
};

TEST_CASE("Gradients agree with finite differences of the loss") {
  const SmallProblem problem(GENERATE(Activation::kLinear, Activation::kRelu, Activation::kErf,
                                      Activation::kScaledErf, Activation::kTanh),
                             GENERATE(1, 3));
  const Training training{.criterion = GENERATE(Criterion::kSquare, Criterion::kLogistic),
                          .single_precision = false};
  const VectorXd gradient = problem.Gradient(training.criterion, problem.parameters);
  for (Index i = 0; i < gradient.size(); ++i) {
    const auto loss = [&](double step) {
      return Evaluate(problem.shape, problem.parameters + step * VectorXd::Unit(gradient.size(), i),
                      training, {&problem.data, problem.rows})
          .loss;
    };
    CHECK_THAT(gradient(i), WithinAbs((loss(1e-6) - loss(-1e-6)) / 2e-6, 1e-8));
  }
}

TEST_CASE("Flatness is that of the whole Hessian") {
  const SmallProblem problem(GENERATE(Activation::kRelu, Activation::kTanh), 3);
  const Index count = problem.parameters.size();
  MatrixXd hessian(count, count);
  for (Index i = 0; i < count; ++i) {
    const VectorXd step = 1e-7 * VectorXd::Unit(count, i);
    hessian.col(i) = (problem.Gradient(Criterion::kSquare, problem.parameters + step) -
                      problem.Gradient(Criterion::kSquare, problem.parameters - step)) /
                     2e-7;
  }
  RandomStream random(2, 0);
  const Training training{.single_precision = false};
  const Examples examples{&problem.data, problem.rows};
  const Flatness flatness =
      MeasureFlatness(problem.shape, problem.parameters, training, examples, 1e-6, random, [] {});
  CHECK_THAT(flatness.top_eigenvalue, WithinRel(SymmetricEigenvalues(hessian).maxCoeff(), 1e-5));
  CHECK_THAT(flatness.trace, WithinAbs(hessian.trace(), 4 * hessian.norm() * std::sqrt(2.0 / 30)));
  CHECK_THAT(flatness.ball_loss,
             WithinRel(Evaluate(problem.shape, problem.parameters, training, examples).loss, 1e-5));
}

TEST_CASE("Each optimiser brings a linear network to the error of least squares") {
  const std::string optimizer = GENERATE(as<std::string>(), "gd --momentum 0.9",
                                         "sgd --batch-size 50", "adam --precision double");
  const Table table =
      Run("network --gaussian 10 --activation linear --width 5 --noise 0.25 --samples 100 --epochs "
          "1000 --trials 40 --test-samples 1000 --optimizer " +
          optimizer)
          .table;
  const auto within = [&](const std::string& column, double exact) {
    CHECK_THAT(table.Numbers(column)[0], WithinAbs(exact, 3.5 * table.Numbers(column + "_sem")[0]));
  };
  within("train_mse", 0.25 * 0.9);
  within("test_mse", 0.25 * 99 / 89);
}

TEST_CASE("Sweeping the width shows double descent, and regularisers lower its peak") {
  const std::string network =
      "network --gaussian 20 --noise 0.1 --samples 200 --epochs 600 --learning-rate 0.01 "
      "--test-samples 500 --width ";
  const std::vector<double> errors = Run(network + "5,14,150").table.Numbers("test_mse");
  CHECK((errors[1] > 1.2 * errors[0] && errors[1] > 1.2 * errors[2]));
  for (const char* regulariser : {"--weight-decay 0.01", "--dropout 0.1", "--early-stopping 20"})
    CHECK(First("test_mse", network + "14 " + regulariser) < 0.85 * errors[1]);
}

TEST_CASE("A network memorises random labels, and learns nothing from them") {
  const TemporaryFolder folder;
  const std::string options =
      "network --random-labels 1 --loss logistic --samples 100 --epochs 500 --learning-rate 0.01" +
      SavedAs("d.csv", GaussianClasses(2000, 20, 0, 1));
  CHECK(First("train_error_rate", options) == 0);
  CHECK_THAT(First("test_error_rate", options), WithinAbs(0.5, 0.03));
}

TEST_CASE("A seed gives the same networks on any threads, with any sweep of the epochs") {
  const std::string network =
      "network --gaussian 5 --samples 100 --width 8 --dropout 0.1 --test-samples 100 ";
  CHECK(
      Run(network + "--epochs 3,10 --threads 1 --measure flatness").table.Numbers("test_mse")[1] ==
      First("test_mse", network + "--epochs 10 --threads 3"));
}

TEST_CASE("Diverging training gives a status and no number") {
  const Result result =
      Run("network --gaussian 10 --samples 100 --optimizer gd --learning-rate 5 --epochs 2,50");
  CHECK(result.table.Find("status")->words == std::vector<std::string>(2, "diverges"));
  CHECK(std::isnan(result.table.Numbers("train_mse")[0]));
}

TEST_CASE("The gap's formulas have their check values") {
  const auto [rank, samples, residual, train, test] =
      GENERATE(table<double, double, double, double, double>({{10, 40, 0.25, 0.1875, 0.3362068966},
                                                              {10, 200, 0.25, 0.2375, 0.2632275132},
                                                              {20, 40, 1, 0.5, 2.0526315789}}));
  const GapTheory theory = PredictGap({rank, 1, residual, residual * rank}, samples);
  CHECK_THAT(theory.gaussian, WithinAbs(test - train, 1e-10));
  CHECK_THAT(theory.mean_field, WithinRel(residual / (1 - rank / samples) - train, 1e-12));
  CHECK_THAT(theory.takeuchi, WithinRel(theory.asymptote, 1e-12));

  // With a ridge of 0.05 a sample, eigenvalues 1 / k and powers 1 / (2 k^2).
  const std::string ridged =
      "predict --power-law 1,2 --modes 20 --signal 0.7980816219565116 --noise 0.25 --ridge 3 "
      "--samples 60";
  CHECK_THAT(First("test_mse", ridged), WithinAbs(0.3105406897, 1e-10));
  CHECK_THAT(First("train_mse", ridged), WithinAbs(0.1934456429, 1e-10));
}

TEST_CASE("Takeuchi's term holds where residuals grow with leverage, and 2TN/P fails") {
  RandomStream random(3, 0);
  const MatrixXd features = random.NormalMatrix(200000, 2);
  const MatrixXd labels = (features.col(0).array().square() - 1) / std::sqrt(2);
  const GapTheory theory = PredictGap(MomentsOfReadout(features, labels), 100);
  CHECK_THAT(100 * theory.takeuchi, WithinRel(12, 0.05));
  CHECK_THAT(100 * theory.by_labels, WithinRel(4, 0.03));
}

TEST_CASE("A real network's last layer follows the gap's theory on fresh data only") {
  const Table table =
      Run("network --gaussian 30 --noise 0.3 --samples 200 --width 20 --activation tanh --epochs "
          "300 --learning-rate 0.01 --measure gap --trials 8 --test-samples 2000")
          .table;
  const auto at = [&](const char* column) { return table.Numbers(column)[0]; };
  CHECK_THAT(at("gap_fresh"), WithinRel(at("gap_mean_field"), 0.15));
  CHECK(at("gap") > 2 * at("gap_2tn_over_p"));
}

TEST_CASE("The tangent kernel of a wide network stays at its infinite-width limit") {
  const std::string activation = GENERATE("relu", "erf", "tanh");
  const Table table =
      Run("network --gaussian 10 --samples 30 --depth 2 --width 25,400 --optimizer gd --epochs 30 "
          "--parametrization ntk --measure drift --test-samples 50 --activation " +
          activation)
          .table;
  for (const char* column : {"drift_from_start", "drift_from_limit"})
    CHECK(table.Numbers(column)[1] < 0.5 * table.Numbers(column)[0]);
  CHECK(table.Numbers("drift_from_limit")[1] < 0.2);
}

TEST_CASE("Pruning and subspaces take away freedom, and none at their limits") {
  const std::string network =
      "network --gaussian 8 --samples 200 --width 20 --optimizer gd --learning-rate 0.1 "
      "--precision double --test-samples 300 ";
  const Table pruned = Run(network + "--prune 0,0.7").table;
  const double whole = pruned.Numbers("test_mse")[0];
  CHECK_THAT(pruned.Numbers("rewound_mse")[0], WithinRel(whole, 1e-10));
  CHECK(pruned.Numbers("rewound_mse")[1] < pruned.Numbers("pruned_mse")[1]);
  CHECK(pruned.Numbers("rewound_mse")[1] < pruned.Numbers("redrawn_mse")[1]);
  const std::vector<double> errors = Run(network + "--subspace 5,40,180").table.Numbers("test_mse");
  CHECK((errors[0] > errors[1] && errors[1] > errors[2]));
  CHECK_THAT(errors[2], WithinRel(whole, 1e-10));
}

TEST_CASE("Saved weights give the saved features, which predict reads") {
  const TemporaryFolder folder;
  const DataSet test = GaussianClasses(60, 4, 0.1, 2);
  SavedAs("test.csv", test);
  Run("network --width 6 --trials 1 --test-data test.csv --save-weights w.npy --save-features "
      "f.npz" +
      SavedAs("d.csv", GaussianClasses(50, 4, 0.1, 1)));
  const MatrixXd features = (MatrixOf(ReadArray("w.npy")) * test.inputs).cwiseMax(0);
  CHECK(MatrixOf(ReadArray("f.npz:x")).isApprox(features.transpose(), 1e-12));
  CHECK(ReadArray("w.w2.npy").columns == 6);
  CHECK(First("test_error_rate",
              "predict --data f.npz:x --labels f.npz:y --ridge 0.1 --samples 50") < 0.35);
}

TEST_CASE("A network's errors follow the labels' scale, and no other unit or offset") {
  const TemporaryFolder folder;
  DataSet data = GaussianData(200, 4, 0.1, 1);
  const std::string network =
      "network --width 8 --epochs 40 --learning-rate 0.01 --precision double --weight-decay 1e-3 "
      "--measure gap,flatness --prune 0.3 --trials 2";
  const Table plain = Run(network + SavedAs("plain.csv", data)).table;
  CHECK(plain.Numbers("test_mse")[0] < 0.3 * data.LabelVariance());
  data.inputs *= 300;
  data.labels = 1000 * data.labels.array() + 5e4;
  const Table large = Run(network + SavedAs("large.csv", data)).table;
  for (const char* column : {"test_mse", "train_mse_sem", "gap", "gap_2tn_over_p", "residual_mse",
                             "hessian_top", "ball_loss", "rewound_mse"})
    CHECK_THAT(large.Numbers(column)[0], WithinRel(1e6 * plain.Numbers(column)[0], 1e-3));
  CHECK(large.Numbers("feature_rank") == plain.Numbers("feature_rank"));
}

TEST_CASE("A saved network gives its labels in their own units") {
  const TemporaryFolder folder;
  DataSet data = GaussianData(100, 4, 0.1, 1);
  data.labels = 70 * data.labels.array() + 150;
  data.inputs *= 30;
  SavedAs("test.csv", data);
  const bool biases = GENERATE(false, true);
  const double error = First("test_mse",
                             "network --width 6 --trials 1 --test-data test.csv --save-weights "
                             "w.npz --save-features f.npz" +
                                 SavedAs("d.csv", data) + (biases ? " --biases" : ""));
  const auto read = [](const char* name) { return MatrixOf(ReadArray(name)); };
  MatrixXd fields = read("w.npz:w1") * data.inputs;
  if (biases) fields.colwise() += read("w.npz:b1").reshaped();
  const MatrixXd outputs = (read("w.npz:w2") * fields.cwiseMax(0)).array() +
                           read(biases ? "w.npz:b2" : "w.npz:offset")(0, 0);
  CHECK_THAT((data.labels - outputs.transpose()).squaredNorm() / 100, WithinRel(error, 1e-4));
  CHECK(read("f.npz:y").isApprox(data.labels, 1e-5));
}

TEST_CASE("Options that a network would ignore are refused") {
  const auto refusal = [](const std::string& line) {
    return Refusal([&] { Run("network --gaussian 3 --samples 9 " + line); });
  };
  CHECK_THAT(refusal("--width 2 --subspace 9"), Mentions("at most 8"));
  CHECK_THAT(refusal("--momentum 0.9"), Mentions("--momentum needs"));
  CHECK_THAT(refusal("--bayes --epochs 3"), Mentions("--bayes does not combine with --epochs"));
  CHECK_THAT(refusal("--temperature 1"), Mentions("needs --bayes"));
  CHECK_THAT(refusal("--width 3,4 --save-weights w.npz"), Mentions("only one network"));
  CHECK_THAT(refusal("--width 1e9 --depth 3"), Mentions("GB"));
}

}  // namespace
}  // namespace replicurve::testing
