// What an applied paper reports: scores by class, filled cells, and the comparison of students.

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "app/report/crossings.h"
#include "io/results/table_text.h"
#include "plots/chart.h"
#include "replicurve/data_set.h"
#include "tests/testing.h"

namespace replicurve::testing {
namespace {

// The points (sin i, cos 2.3 i) for i below 45, in three overlapping classes with these names.
std::string ThreeWaves(const std::array<std::string, 3>& names) {
  std::string text = "a,b,y\n";
  for (int i = 0; i < 45; ++i) {
    const double a = std::sin(i);
    const double b = std::cos(2.3 * i);
    const std::size_t label = a + 0.6 * std::sin(7.7 * i) < -0.4 ? 0 : b > 0 ? 1 : 2;
    text += fmt::format("{},{},{}\n", a, b, names.at(label));
  }
  return " --data " + WriteFile("waves.csv", text) + " --label y --task classification ";
}

// At 44 samples, a measurement is leave-one-out.
const std::string kLeavingOneOut = "predict --method measured --samples 44 ";

// The references are from scikit-learn's cross_val_predict with LeaveOneOut.
TEST_CASE("A softmax student has the scores of LogisticRegression(C=2)") {
  const TemporaryFolder folder;
  const std::string loss = GENERATE("softmax", "logistic");
  const Table table =
      Run(kLeavingOneOut + ThreeWaves({"Low", "z", "7"}) + "--ridge 0.5 --loss " + loss).table;
  CHECK_THAT(table.Numbers("test_loss")[0], WithinRel(0.3993389, 1e-3));
  CHECK_THAT(table.Numbers("test_brier")[0], WithinRel(0.2392029, 1e-3));
}

TEST_CASE("On two classes, softmax is the logistic loss at half the ridge") {
  const TemporaryFolder folder;
  const std::string data = ThreeWaves({"no", "yes", "yes"});
  const Table table = Run(kLeavingOneOut + data + "--loss softmax --ridge 0.5").table;
  CHECK_THAT(table.Numbers("test_loss")[0], WithinRel(0.30958484, 1e-6));  // With C = 4.
  CHECK_THAT(table.Numbers("test_brier")[0], WithinRel(0.09979075, 1e-6));
  // Of the 45 held-out log-odds, each less its student's mean over the pool.
  CHECK_THAT(table.Numbers("calibration_slope")[0], WithinRel(1.285230, 1e-4));
  const std::string theory = "predict --isotropic 50 --flip 0.1 --samples 100 --loss ";
  for (const char* column : {"test_error_rate", "test_loss", "free_energy", "calibration"}) {
    CHECK_THAT(First(column, theory + "softmax --ridge 2"),
               WithinRel(First(column, theory + "logistic --ridge 1"), 1e-9));
  }
  for (const std::string& command : {theory, kLeavingOneOut + data + "--loss "})
    CHECK_THAT(Refusal([&] { Run(command + "softmax --l1 1"); }), Mentions("--loss logistic"));
}

TEST_CASE("Each class has scikit-learn's recall, under its own label") {
  const TemporaryFolder folder;
  const std::string loss = GENERATE("softmax", "square");
  const std::string data = ThreeWaves({"Low", "\"a, `b`_z\"", "7"});
  const Table table = Run(kLeavingOneOut + data + "--ridge 0.5 --loss " + loss).table;
  CHECK_THAT(table.Numbers("test_low_recall")[0], WithinRel(14.0 / 16, 1e-12));
  CHECK_THAT(table.Numbers("test_a, `b`_z_recall")[0], WithinRel(11.0 / 14, 1e-12));
  CHECK_THAT(table.Numbers("test_7_recall")[0], WithinRel(12.0 / 15, 1e-12));
  CHECK(ChartCurves(std::array{FigureSource{.table = table}}, {.y = {"recall"}}).series.size() ==
        3);
}

TEST_CASE("The recalls of validate outlast a checkpoint") {
  const TemporaryFolder folder;
  const std::string command = "validate --ridge 1 --samples 20" + ThreeWaves({"a", "b", "c"});
  Run(command + "--checkpoint kept --trials 3");
  CHECK(First("test_c_recall_sim", command + "--checkpoint kept --trials 6") ==
        First("test_c_recall_sim", command + "--trials 6"));
}

TEST_CASE("A terminal leaves out the recalls of many classes, and says so") {
  Table table{.columns = {{.name = "test_loss", .numbers = {1}}}};
  for (int k = 0; k < 100; ++k) {
    for (const char* suffix : {"", "_sem"})
      table.columns.push_back({.name = fmt::format("test_{}_recall{}", k, suffix), .numbers = {1}});
  }
  table.columns.push_back({.name = "status", .words = {"ok"}});
  CHECK_THAT(AlignedText(table, 80),
             Mentions("test_loss  status") && Mentions("100 classes") && !Mentions("_sem"));
}

// The student is then its intercept, which gives each class its share of the training set's weight.
TEST_CASE("At an infinite ridge, the log-loss is that of the classes' shares") {
  const TemporaryFolder folder;
  const std::string infinite = kLeavingOneOut + "--loss logistic --ridge inf";
  const auto part = [](double count, double share) { return -count / 45 * std::log(share); };
  CHECK_THAT(First("test_loss", infinite + ThreeWaves({"a", "b", "c"})),
             WithinRel(part(16, 15.0 / 44) + part(14, 13.0 / 44) + part(15, 14.0 / 44), 1e-5));
  const std::string weighted = ThreeWaves({"a", "b", "b"}) + "--weight-formula if(y>0,1,3) ";
  CHECK_THAT(First("test_loss", infinite + weighted),
             WithinRel(part(16, 45.0 / (45 + 29)) + part(29, 28.0 / (48 + 28)), 1e-5));
  const std::string ranked = "predict --method measured --samples 20 --loss logistic" + weighted;
  CHECK_THAT(First("test_auc", ranked + "--ridge inf"),
             WithinAbs(First("test_auc", ranked + "--ridge 1e4"), 2e-3));
}

TEST_CASE("A class that training never saw counts as wrong, but not in the log-loss") {
  const TemporaryFolder folder;
  const std::string infinite = kLeavingOneOut + "--loss logistic --ridge inf --label y --data ";
  const auto with_one_rare_row = [](const char* others) {
    std::string text = "x,y\n0.5,rare\n";
    for (int i = 0; i < 44; ++i) text += fmt::format("{},{}\n", std::sin(i), others[i % 2]);
    return WriteFile("rare.csv", text);
  };
  const Result result = Run(infinite + with_one_rare_row("ab"));
  CHECK_THAT(result.notes.back(), Mentions("may lack a class, such as 'rare'"));
  const Table& three = result.table;
  CHECK_THAT(three.Numbers("test_loss")[0], WithinRel(-std::log(21.0 / 44), 1e-5));
  CHECK(three.Numbers("test_rare_recall")[0] == 0);
  const Table two = Run(infinite + with_one_rare_row("aa")).table;
  CHECK_THAT(two.Numbers("test_loss")[0], WithinRel(-std::log(43.0 / 44), 1e-5));
  CHECK_THAT(two.Numbers("test_brier")[0], WithinRel((1 + 1.0 / 44) / 45, 1e-5));
}

TEST_CASE("Missing features get their column's median, and labels are never filled") {
  const TemporaryFolder folder;
  DataFiles files{.inputs = WriteFile("gaps.csv",
                                      "a,b,site,y\n1,NA,north,0.5\n,4,,1.5\n8,-999,south,2.5\n"
                                      "2,10,north,3.5\n50,?,south,\n"),
                  .label_columns = {"y"},
                  .encoded_columns = {"site"},
                  .missing_marks = {"-999"}};
  const auto refusal = [&] { return Refusal([&] { static_cast<void>(ReadDataSet(files)); }); };
  CHECK_THAT(refusal(), Mentions("--impute fills") && Mentions("never filled"));
  files.impute = true;
  CHECK_THAT(refusal(), !Mentions("--impute") && Mentions("never filled"));
  files.drop_missing = true;
  const DataSet data = ReadDataSet(files);
  REQUIRE(data.size() == 4);
  CHECK(data.inputs.topRows(2) == Eigen::Matrix<double, 2, 4>{{1, 2, 8, 2}, {7, 4, 7, 10}});
  CHECK(data.inputs.row(2) == Eigen::RowVector4d(0, 1, 0, 0));
  CHECK_THAT(data.notes.at(1), Mentions("3 missing cell(s)") && Mentions("2 in 'b' with 7"));
  CHECK_THAT(data.notes.at(2), Mentions("a category of their own in the column 'site'"));

  files.inputs = WriteFile("test.csv", "b,a,site,y\n,100,north,1\n50,,south,2\n");
  files.training = &data;
  files.task = data.task;
  CHECK(ReadDataSet(files).inputs.topRows(2) == Eigen::Matrix2d{{100, 2}, {7, 50}});
}

// The hinge loss has the error rate 0.3 at every size, and the logistic loss these.
std::vector<std::string> NotesBesideHinge(const std::array<double, 3>& rates, double error) {
  Table table{
      .columns = {
          {.name = "samples", .numbers = {10, 100, 1000, 10, 100, 1000}},
          {.name = "loss",
           .words = {"hinge", "hinge", "hinge", "logistic", "logistic", "logistic"}},
          {.name = "test_error_rate", .numbers = {0.3, 0.3, 0.3, rates[0], rates[1], rates[2]}},
          {.name = "test_error_rate_sem", .numbers = std::vector(6, error)}}};
  InferRoles(table);
  return NotesOnCrossings(table, "");
}

TEST_CASE("Curves cross only where their difference changes sign beyond its errors") {
  CHECK_THAT(NotesBesideHinge({0.5, 0.4, 0.2}, 0.01).at(0),  // Midway from 100 to 1000, in ln n.
             Mentions("cross at about 320 samples: the hinge loss has a lower test_error_rate "
                      "below that size, and the logistic loss above"));
  CHECK_THAT(NotesBesideHinge({0.2, 0.4, 0.2}, 0.01).at(0), Mentions("about 32 and 320 samples"));
  CHECK_THAT(NotesBesideHinge({0.5, 0.4, 0.35}, 0.01).at(0),
             Mentions("than the logistic loss throughout"));
  CHECK_THAT(
      NotesBesideHinge({0.5, 0.4, 0.29}, 0.01).at(0),
      Mentions("the hinge loss has a lower") && Mentions("from 10 to 100") && !Mentions("cross"));
  CHECK_THAT(NotesBesideHinge({0.5, 0.4, 0.2}, 0.1).at(0), Mentions("cannot be told apart"));
}

TEST_CASE("A sweep of kernels reads a pipe, and names the better student") {
  const TemporaryFolder folder;
  std::string text = "a,b,y\n";
  for (int i = 0; i < 200; ++i)
    text += fmt::format("{},{},{}\n", std::sin(i), std::cos(2.3 * i), std::cos(2 * i));
  WriteFile("bowl.csv", text);  // y = 1 - 2 a^2, of which a straight line learns nothing.
  const Outcome outcome = Shell(
      "cat bowl.csv | replicurve predict --data /dev/stdin --label y --kernel linear,rbf "
      "--samples 50,150");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.errors,
             Mentions("the rbf kernel has a lower test_mse than the linear kernel throughout"));
}

}  // namespace
}  // namespace replicurve::testing
