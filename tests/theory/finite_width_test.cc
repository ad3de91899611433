#include "replicurve/finite_width.h"

#include "tests/testing.h"
#include "validation/data/random_stream.h"
#include "validation/networks/posterior.h"

namespace replicurve::testing {
namespace {

// x_(mu, i) = sqrt(2) sin(mu i + mu^2 + i^2), and y = sign(x_1 + x_2 + x_3).
LabelledPoints CheckPoints(int first, int count) {
  const Eigen::MatrixXd inputs =
      Eigen::MatrixXd::NullaryExpr(60, count, [first](Eigen::Index row, Eigen::Index column) {
        const auto i = static_cast<double>(row + 1);
        const auto mu = static_cast<double>(first + column);
        return std::sqrt(2) * std::sin(mu * i + mu * mu + i * i);
      });
  return {inputs, inputs.topRows(3).colwise().sum().cwiseSign()};
}

struct Expected {
  Activation activation;
  std::vector<double> renormalisations;
  double train;
  double test;
  double variance;
  double infinite;
  double cold;  // The renormalisation of one layer at temperature 0.
};

TEST_CASE("The finite-width theory has its check values") {
  const Expected expected = GENERATE(
      Expected{
          Activation::kLinear, {0.22553500}, 0.048780, 1.785504, 0.947295, 4.872069, 0.22008562},
      Expected{Activation::kErf, {0.37211948}, 0.048820, 1.725222, 0.893695, 3.180502, 0.36829865},
      Expected{Activation::kRelu, {0.45002799}, 0.049053, 1.956490, 1.111838, 3.293563, 0.44957621},
      Expected{Activation::kErf, {0.688178, 0.538636}, 0.048814, 1.577877, 0.746708, 2.574250, 0});
  const auto depth = static_cast<int>(expected.renormalisations.size());
  const FiniteWidthTheory theory(CheckPoints(1, 40), CheckPoints(41, 100), expected.activation,
                                 depth);
  const FiniteWidthSolution found = theory.Solve({30, 0.05, 0.1});
  for (int l = 0; l < depth; ++l)
    CHECK_THAT(found.renormalisations.at(l),
               WithinAbs(expected.renormalisations[l], depth == 1 ? 1e-8 : 1e-6));
  CHECK_THAT(found.train_mse, WithinAbs(expected.train, 1e-6));
  CHECK_THAT(found.test_mse, WithinAbs(expected.test, 1e-6));
  CHECK_THAT(found.test_mse - found.posterior_mean_mse, WithinAbs(expected.variance, 1e-6));
  CHECK_THAT(theory.Solve({INFINITY, 0.05, 0.1}).test_mse, WithinAbs(expected.infinite, 1e-6));
  if (depth == 1)
    CHECK_THAT(theory.Solve({30, 0, 0.1}).renormalisations[0], WithinAbs(expected.cold, 1e-8));
}

TEST_CASE("Deep linear layers at temperature 0 solve their polynomial") {
  const double one = 0.22008562;  // Q^2 - (1 - a) Q = a s gives the right side, for a = 4 / 3.
  const double q =
      FiniteWidthTheory(CheckPoints(1, 40), CheckPoints(41, 100), Activation::kLinear, 3)
          .Solve({30, 0, 0.1})
          .renormalisations[0];
  CHECK_THAT(std::pow(q, 4) + std::pow(q, 3) / 3, WithinRel(one * one + one / 3, 1e-7));
}

TEST_CASE("A singular kernel at temperature 0 gives no number") {
  const FiniteWidthTheory theory(CheckPoints(1, 80), CheckPoints(81, 5), Activation::kLinear, 1);
  CHECK(theory.Solve({30, 0}).status == Status::kOutOfRange);
  CHECK(theory.Solve({30, 0.1}).status == Status::kOk);
}

TEST_CASE("Sampling a linear network gives the exact average over the renormalisation") {
  const LabelledPoints points = CheckPoints(1, 140);
  const DataSet data{.inputs = points.inputs, .labels = points.labels};
  std::vector<Example> rows(140);
  for (int i = 0; i < 140; ++i) rows[i] = {i, i};
  const ChainMean sampled =
      SamplePosterior({{60, 30, 1}, Activation::kLinear}, {&data, std::span(rows).first(40)},
                      {&data, std::span(rows).last(100)}, {0.05, 0.1, 300}, {})
          .test_mse;
  CHECK_THAT(sampled.mean, WithinAbs(1.837874, 3.5 * sampled.standard_error));
  CHECK(sampled.standard_error < 0.04);
}

TEST_CASE("Sampled networks are near the finite-width theory, and far from infinite width") {
  const std::string shape = GENERATE("erf", "relu", "erf --depth 2");
  const Table table = Run("network --bayes --gaussian 40 --samples 30 --test-samples 100 --width "
                          "25 --temperature 0.1 --readout-precision 0.1 --draws 150 --activation " +
                          shape)
                          .table;
  const double sampled = table.Numbers("test_mse_sim")[0];
  CHECK_THAT(table.Numbers("test_mse")[0],
             WithinAbs(sampled, 0.06 * sampled + 3 * table.Numbers("test_mse_sem")[0]));
  CHECK(table.Numbers("infinite_test_mse")[0] > 1.3 * sampled);
}

TEST_CASE("A chain's error allows for its autocorrelation") {
  RandomStream random(1, 0);
  std::vector<std::vector<double>> chains(4, {0});
  for (std::vector<double>& chain : chains) {
    while (chain.size() < 20000) chain.push_back(0.9 * chain.back() + random.Normal());
  }
  CHECK_THAT(MeanOfChains(chains).standard_error, WithinRel(10 / std::sqrt(80000), 0.1));
}

}  // namespace
}  // namespace replicurve::testing
