#include "replicurve/bounds.h"

#include "tests/testing.h"

namespace replicurve::testing {
namespace {

using Eigen::MatrixXd;

auto Shown(double value) { return WithinRel(value, 3e-8); }

TEST_CASE("The bounds have their check values") {
  const Evidence clean{10000};
  CHECK_THAT(RealisableClassBound(clean, 1e6), Shown(0.0016811243));
  CHECK_THAT(FiniteClassBound(clean, 1e6), Shown(0.0295841089));
  CHECK_THAT(First("vc", "bounds --vc-dimension 50 --samples 10000 --delta 0.05"),
             Shown(0.2632032210));
  const std::string linear =
      "bounds --weight-norm 1 --radius 1 --input-norm 1 --margin 0.1 --samples 10000";
  CHECK_THAT(First("rademacher", linear), Shown(0.2122387342));
  CHECK_THAT(First("rademacher_empirical", linear), Shown(0.2407430455));
  CHECK_THAT(First("rademacher_any_margin", linear), Shown(0.4256793689));
  CHECK_THAT(KlInverseBound({10000, 0.05, 0.05}, 100), Shown(0.0886601097));
  CHECK_THAT(McAllesterBound({10000, 0.05, 0.05}, 100), Shown(0.1235846620));
  CHECK_THAT(KlInverseBound(clean, 100), Shown(0.0107709781));
  CHECK_THAT(FatShatteringBound(clean, 5), Shown(0.5227683277));

  const TemporaryFolder folder;
  WriteFile("a", "1 0.5\n0 1\n");
  WriteFile("b", "1 -1\n0.5 2\n");
  const std::string network = "bounds --weights a,b --margin 1 --radius 1 --samples 10000";
  CHECK_THAT(First("bartlett", network), Shown(374.1822498));
  CHECK_THAT(First("neyshabur", network), Shown(70.52500442));
  CHECK(std::isfinite(First("neyshabur_samples",
                            "bounds --weights a,b --margin 1 --radius 1 --target-error-rate 0.5")));
  CHECK(Run(network).table.Find("vacuous")->words[0] == "bartlett+neyshabur");
}

TEST_CASE("A saved network of format 1 still opens") {
  const Table table =
      Run("bounds --margin 0.5 --radius 5 --weights " + Fixture("network-1.npz")).table;
  CHECK(table.Numbers("samples")[0] == 8);
  CHECK_THAT(table.Numbers("bartlett")[0], WithinRel(2487.414028489887, 1e-12));
}

TEST_CASE("The size that a bound needs is the least that will do") {
  const std::string numbers =
      "bounds --hypotheses 1e6 --vc-dimension 50 --kl 100 --fat-dimension 5 ";
  CHECK(First("finite_class_realisable_samples", numbers + "--target-error-rate 0.1") ==
        std::ceil(std::log(1e6 / 0.05) / 0.1));
  for (const std::string bound : {"vc", "pac_bayes_kl", "fat_shattering"}) {
    const auto size =
        static_cast<long>(First(bound + "_samples", numbers + "--target-error-rate 0.1"));
    CHECK(First(bound, numbers + "--samples " + std::to_string(size)) <= 0.1);
    CHECK(First(bound, numbers + "--samples " + std::to_string(size - 1)) > 0.1);
  }
  CHECK(std::isinf(First("vc_samples", numbers + "--training-error 0.2 --target-error-rate 0.1")));
}

TEST_CASE("A bound whose hypotheses fail gives no number") {
  const TemporaryFolder folder;
  const auto fails = [](const std::string& bound, const std::string& line) {
    const Result result = Run("bounds " + line);
    CHECK(std::isnan(result.table.Numbers(bound)[0]));
    CHECK(result.table.Find("status")->words[0] == "hypothesis-fails");
    CHECK_THAT(result.notes.at(0), Mentions(bound + " needs"));
  };
  fails("vc", "--vc-dimension 50 --samples 49");
  fails("pac_bayes_kl", "--kl 1 --samples 7");
  const std::string network =
      "network --gaussian 3 --teacher sign --samples 20 --width 4 --trials 1 --save-weights w.npz ";
  Run(network + "--biases");
  fails("bartlett", "--weights w.npz --margin 1");
  Run(network + "--activation tanh");
  fails("neyshabur", "--weights w.npz --margin 1 --radius 100");
  Run(network);
  CHECK_THAT(Refusal([] { Run("bounds --weights w.npz --margin 1 --training-error 0"); }),
             Mentions("would contradict"));
  fails("neyshabur", "--weights w.npz --margin 1 --radius 0.1");
  CHECK_THAT(
      Refusal([] { Run("bounds --weights w.npz:w2,w.npz:w1 --margin 1 --radius 1 --samples 9"); }),
      Mentions("layer 2 is 4 x 3"));
}

TEST_CASE("Bounds lie above a real network's error, and above the typical case") {
  const TemporaryFolder folder;
  const Table trained = Run("network --gaussian 5 --teacher sign --samples 500 --width 10 --trials "
                            "1 --save-weights w.npz")
                            .table;
  const Table bounds = Run("bounds --weights w.npz --margin 1e-9,0.5 --radius 20").table;
  CHECK_THAT(bounds.Numbers("margin_error_rate")[0],
             WithinAbs(trained.Numbers("train_error_rate")[0], 1e-12));
  CHECK(bounds.Numbers("bartlett")[1] > trained.Numbers("test_error_rate")[0]);
  const std::string problem = " --isotropic 50 --flip 0.1 --loss hinge --ridge 1 --samples 10000";
  const Table typical = Run("bounds --plot b.svg" + problem).table;
  CHECK_THAT(typical.Numbers("test_error_rate")[0],
             WithinRel(First("test_error_rate", "predict" + problem), 1e-9));
  CHECK_THAT(typical.Numbers("vc")[0],
             WithinRel(0.2632032210 + typical.Numbers("train_error_rate")[0], 1e-9));
}

TEST_CASE("The information bottleneck is that of the best noisy projection") {
  // X has two directions, of which Y explains the shares 0.8 and 0.25.
  const MatrixXd mixing{{2, 1}, {0, 3}};
  const InformationBottleneck bottleneck(
      mixing * mixing.transpose(),
      mixing * Eigen::Vector2d(0.2, 0.75).asDiagonal() * mixing.transpose());
  CHECK(bottleneck.At(1.2).components == 0);
  const auto [compression, relevance, components] = bottleneck.At(3);
  const double gain = std::expm1(2 * compression);  // T = sqrt(gain) x + unit noise.
  CHECK(components == 1);
  CHECK_THAT(relevance, WithinRel(std::log((1 + gain) / (1 + 0.2 * gain)) / 2, 1e-12));
  const auto [more_compression, more_relevance, same] = bottleneck.At(3 + 1e-6);
  CHECK_THAT((more_relevance - relevance) / (more_compression - compression),
             WithinRel(1.0 / 3, 1e-5));
  CHECK_THAT(bottleneck.At(1e12).relevance, WithinRel(-std::log(0.2 * 0.75) / 2, 1e-10));
}

}  // namespace
}  // namespace replicurve::testing
