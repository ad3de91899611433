#include "replicurve/study.h"

#include <cmath>

#include "base/numbers.h"
#include "io/results/table_text.h"
#include "tests/testing.h"

namespace replicurve::testing {
namespace {

using Numbers = std::vector<double>;
using Words = std::vector<std::string>;

std::string Csv(const Table& table) {
  std::string text;
  WriteCsv(
      table, [&](std::string_view piece) { text += piece; }, 3);
  return text;
}

TEST_CASE("Sweeps include their ends and hit round numbers") {
  const auto samples = [](const std::string& sweep) {
    return Run("predict --isotropic 100 " + sweep).table.Numbers("samples");
  };
  CHECK(samples("--samples 0.1:0.5:5") == Numbers{0.1, 0.2, 0.3, 0.4, 0.5});
  CHECK(samples("--samples 0,log:400:25:5") == Numbers{0, 400, 200, 100, 50, 25});
  CHECK(samples("--sample-ratio 0.9:1.1:3") == Numbers{90, 100, 110});
  CHECK(Run("validate --isotropic 9 --samples 2.6 --trials 1").table.Numbers("test_mse") ==
        Run("predict --isotropic 9 --samples 3").table.Numbers("test_mse"));
}

TEST_CASE("Each row of a grid is the answer to its own point") {
  const Table grid = Run("predict --power-law 1.5/2,2:3:2 --modes 50,900 --signal 1,3 --noise 0,1 "
                         "--ridge 0.1,best --samples 20,70")
                         .table;
  REQUIRE(grid.rows() == 128);
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    const auto cell = [&](const char* column) { return std::to_string(grid.Numbers(column)[row]); };
    const bool best = grid.Find("ridge_choice")->words[row] == "best";
    const Table alone = Run("predict --power-law " + cell("eigenvalue_decay") + "," +
                            cell("power_decay") + " --modes " + cell("modes") + " --signal " +
                            cell("signal") + " --noise " + cell("noise") + " --ridge " +
                            (best ? "best" : cell("ridge")) + " --samples " + cell("samples"))
                            .table;
    CHECK_THAT(grid.Numbers("test_mse")[row], WithinRel(alone.Numbers("test_mse")[0], 1e-13));
  }
}

TEST_CASE("Outcomes are statuses, and only a missing answer is a failure") {
  const Result peak = Run("predict --isotropic 100 --noise 0.25 --samples 50,100,200");
  CHECK(peak.table.Find("status")->words == Words{"ok", "diverges", "ok"});
  const Result targets = Run("predict --isotropic 100 --noise 0.25 --target-mse 0.5,0.2");
  CHECK(targets.table.Find("status")->words == Words{"ok", "unreachable"});
  CHECK(std::isnan(targets.table.Numbers("samples")[1]));
  CHECK(peak.failures.size() + targets.failures.size() == 0);
  CHECK_THAT(Run("predict --power-law 20,2 --samples 10,1e20").failures.at(0),
             Mentions("samples = 1e+20: out-of-range"));
}

TEST_CASE("A printed spectrum reads back as the same source") {
  const TemporaryFolder folder;
  const auto error = [](const std::string& source) {
    return Run("predict --samples 30 --noise 0.1 " + source).table.Numbers("test_mse")[0];
  };
  WriteFile("covariance.txt", "2 1\n1 2\n");
  WriteFile("weights.txt", "3,1\n");
  for (const std::string source : {"--isotropic 40 --signal 3", "--power-law 1.5,2 --modes 300",
                                   "--covariance covariance.txt --teacher-weights weights.txt"}) {
    Run("spectrum --output s.csv " + source);
    CHECK_THAT(error("--spectrum s.csv"), WithinRel(error(source), 1e-13));
  }
  CHECK(Run("spectrum --power-law 1.5,2 --levels 5000 --output s.csv").table.rows() == 5001);
  CHECK_THAT(error("--spectrum s.csv"), WithinRel(error("--power-law 1.5,2"), 1e-6));
}

TEST_CASE("Saved tables read back exactly") {
  const TemporaryFolder folder;
  const std::string name = GENERATE("t.csv", "t.json");
  const Table table =
      Run("predict --isotropic 100 --noise 0.3 --ridge 0,best --samples 0:1500:3001 --output " +
          name)
          .table;
  CHECK(Csv(ReadTable(name)) == Csv(table));
  CHECK(ReadTable(name).Numbers("test_mse") == table.Numbers("test_mse"));
}

TEST_CASE("Files of format 1 still open") {
  const Table table = ReadTable(Fixture("format-1.json"));
  CHECK(Csv(table) == ReadFile(Fixture("format-1.csv")));
  CHECK(Csv(ReadTable(Fixture("format-1.csv"))) == Csv(table));
  CHECK(table.Numbers("test_mse")[1] == kInfinity);
}

TEST_CASE("Bad options are refused with the option's name") {
  const auto [options, cause] = GENERATE(table<std::string, std::string>({
      {"predict --isotropic 9 --samples nan", "--samples takes a number from 0"},
      {"predict --isotropic 9 --samples -5", "not '-5'"},
      {"predict --isotropic 9 --samples 1,,2", "--samples takes"},
      {"predict --isotropic 9 --samples 1:9:0", "COUNT"},
      {"predict --isotropic 9 --samples 1:9", "FIRST:LAST:COUNT"},
      {"predict --isotropic 9 --samples log:0:9:3", "positive"},
      {"predict --isotropic 2.5 --samples 1", "--isotropic takes a whole number"},
      {"predict --isotropic 9 --samples 1 --rigde 1", "did you mean --ridge"},
      {"predict --isotropic 9 --samples 1 --alpha 1", "--sample-ratio"},
      {"predict --isotropic 9 --samples 1 2", "'2' belongs to no option"},
      {"predict --isotropic 9 --samples 1 --trials 5", "an option of validate"},
      {"predict --isotropic 9 --samples 1 --modes 5", "--modes needs --power-law"},
      {"predict --isotropic 9 --samples 1 --title t", "--title needs --plot"},
      {"predict --isotropic 9 --samples 1 --sample-ratio 1", "contradict"},
      {"predict --isotropic 9 --power-law 2,2 --samples 1", "contradict"},
      {"predict --isotropic 9 --samples 1 --by-mode 2", "the spectrum has 1"},
      {"predict --isotropic 9", "needs one of --samples"},
      {"predict --power-law 2 --samples 1", "two exponents"},
      {"predict --power-law 1,2 --samples 1", "--modes"},
      {"predict --power-law 2,2 --sample-ratio 1", "finite spectrum"},
      {"predict --isotropic 9 --samples 1:2:1e7 --noise 0:1:1e7", "GB of memory"},
      {"validate --isotropic 1e7 --samples 1e7", "GB of memory"},
      {"validate --power-law 2,2 --samples 1e9", "GB of memory"},
      {"validate --isotropic 9 --samples 0.2", "at least one sample"},
      {"validate --isotropic 9 --samples 1 --trials 2,3", "--trials takes one value"},
      {"validate --isotropic 9 --samples 1 --trials 1e12 --plot terminal --y tset", "'tset'"},
      {"validate --isotropic 9 --samples 1 --trials 1e12 --output absent/t.csv",
       "no folder absent"},
      {"predict --isotropic 9 --samples 1 --plot f.jpg", ".png, .svg or .pdf"},
      {"spectrum --isotropic 9,10", "cannot sweep"},
      {"predict --isotropic 9 --samples 1 --loss hinge --teacher linear",
       "needs a teacher of classes"},
      {"predict --isotropic 9 --samples 1 --flip 0.1", "flipped labels need"},
      {"predict --isotropic 9 --samples 1 --loss zero-one --ridge 1", "Gibbs student"},

      {"predict --isotropic 9 --samples 1 --temperature 1 --ridge 1 --l1 1",
       "L1 penalty at a temperature"},
      {"predict --isotropic 9 --samples 1 --bayes --ridge 1",
       "--bayes does not combine with --ridge"},
      {"predict --sphere 9 --kernel rbf --width 5 --samples 1 --bayes", "features of a kernel"},
      {"predict --isotropic 9 --samples 1 --huber-delta 2", "needs --loss huber"},
      {"predict --isotropic 9 --samples 1 --loss absolute --by-mode 1", "ridge regression only"},
      {"predict --isotropic 9 --loss hinge --target-mse 1", "--target-error-rate"},
      {"predict --power-law 2,2 --samples 1 --l1 1", "at most 100000 levels"},
      {"predict --power-law 2,2 --samples 1 --prior binary", "--prior needs --isotropic"},
      {"predict --power-law 2,2 --samples 1 --mixture 1", "B > 2A + 1"},
      {"threshold storage", "capacity, separability"},
      {"threshold capacity --noise 1", "not --noise"},
      {"threshold separability --teacher abs", "teacher of classes"},
      {"predict --hypercube 2 --kernel rbf --target-power 0,0,0,1 --samples 1",
       "no degree above 2"},
      {"predict --sphere 5 --kernel poly --coefficients 1,-1 --samples 1",
       "positive in every dimension"},
      {"predict --sphere 5 --samples 1", "--sphere needs --kernel"},
      {"predict --sphere 5 --kernel rbf --depth 2 --samples 1", "--depth needs"},
      {"predict --gaussian 5 --kernel ntk --samples 1", "only the RBF kernel"},
      {"predict --sphere 5 --kernel rbf --target relu --loss hinge --samples 1", "single-index"},
      {"predict --power-law 1.5,2 --width 9 --activation relu --samples 1", "equivalence fails"},
      {"predict --isotropic 9 --loss hinge --time 1 --samples 1", "plain ridge regression"},
      {"predict --power-law 2,2 --dropout 0.1 --samples 1", "equal variance"},
      {"validate --sphere 5 --kernel rbf --ridge 1 --samples 1e7", "GB of memory"},
      {"predict --isotropic 100 --width 1e4 --activation relu --samples 4000", "it needs 200"},
      {"predict --isotropic 100 --budget 1", "must be above 1"},
      {"guess", "predict, validate"},
  }));
  CHECK_THAT(Refusal([&command = options] { Run(command); }), Mentions(cause));
}

}  // namespace
}  // namespace replicurve::testing
