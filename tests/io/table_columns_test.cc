// How the columns of a table are understood.

#include <fmt/format.h>

#include <cmath>

#include "replicurve/data_set.h"
#include "tests/testing.h"

namespace replicurve::testing {
namespace {

using Names = std::vector<std::string>;
using CellOfRow = std::function<std::string(int)>;

constexpr int kTableRows = 60;

// Distinct numbers from 1 to 100, in no order.
int Scattered(int row) { return 37 * (row + 1) % 101; }

// The column of a test, then a plain feature 'b' and the labels 'y'.
DataFiles TableWith(const std::string& name, const CellOfRow& cell, char separator = ',') {
  std::string text = fmt::format("{1}{0}b{0}y\n", separator, name);
  for (int row = 0; row < kTableRows; ++row)
    text += fmt::format("{1}{0}{2}{0}{3}\n", separator, cell(row), row % 7, row / 30);
  return {.inputs = WriteFile("t.csv", text), .label_columns = {"y"}};
}

std::string ComplaintAbout(const DataFiles& files) {
  return Refusal([&] { static_cast<void>(ReadDataSet(files)); });
}

CellOfRow Counting(int first, int step = 1) {
  return [=](int row) { return std::to_string(first + step * row); };
}

std::string Filtered(int row) { return std::to_string(9 * row + row % 3); }

// Every ninth cell is the mark.
CellOfRow Marked(const std::string& mark, double first, double step) {
  return [=](int row) {
    return row % 9 == 4 ? mark : fmt::to_string(first + step * (Scattered(row) % 40));
  };
}

TEST_CASE("A column that counts the rows is no feature") {
  const TemporaryFolder folder;
  const auto [name, cell] = GENERATE(table<std::string, CellOfRow>({
      {"X", Counting(1)},
      {"Lfd", Counting(0)},
      {"animal", Counting(5001)},
      {"whatever", Counting(kTableRows, -1)},
      {"shuffled", [](int row) { return std::to_string(7 * row % kTableRows); }},
      {"Obs", Filtered},
      {"Sample No.", Filtered},
      {"Unnamed: 0", [](int row) { return std::to_string(row % 30); }},
      {"patient_id", [](int row) { return fmt::format("P{}", Scattered(row)); }},
  }));
  CAPTURE(name);
  DataFiles files = TableWith(name, cell);
  const DataSet data = ReadDataSet(files);
  CHECK(data.feature_names == Names{"b"});
  CHECK_THAT(data.notes.front(), Mentions("left out the column"));
  files.trusted_columns = {name};
  files.encoded_columns = {name};
  CHECK(ReadDataSet(files).inputs.rows() > 1);
}

TEST_CASE("A quantity that rises with the rows stays a feature") {
  const TemporaryFolder folder;
  const auto [name, cell] = GENERATE(table<std::string, CellOfRow>({
      {"year", Counting(1)},
      {"season", Counting(1961)},
      {"Dose (mg)", Counting(1)},
      {"x", Counting(10, 5)},
      {"income", Filtered},
  }));
  CAPTURE(name);
  CHECK(ReadDataSet(TableWith(name, cell)).inputs.rows() == 2);

  DataFiles files = TableWith("x", Counting(1));
  files.trusted_columns = {"x"};
  CHECK(ReadDataSet(files).feature_names == Names{"x", "b"});
  files.trusted_columns = {};
  files.ignored_columns = {"b"};
  CHECK(ReadDataSet(files).feature_names == Names{"x"});
}

TEST_CASE("A code for a missing value is refused until the user says what it is") {
  const TemporaryFolder folder;
  const auto [code, first, step] = GENERATE(table<std::string, double, double>({
      {"-999", -2, 0.125},
      {"-999", -4000, 200},
      {"9999", 700, 130},
      {"99999", 20000, 5000},
      {"999.9", 0, 0.5},
      {"-99", 0, 30},
      {"99", 1, 1},
      {"-1", 18, 1},
      {"-1", 0, 0.375},
  }));
  CAPTURE(code, first);
  DataFiles files = TableWith("a", Marked("NA", first, step));
  files.drop_missing = true;
  const DataSet clean = ReadDataSet(files);
  TableWith("a", Marked(code, first, step));
  CHECK_THAT(ComplaintAbout(files),
             Mentions("line 6, column 1 (a): " + code) && Mentions("--missing " + code));
  files.missing_marks = {code};
  const DataSet marked = ReadDataSet(files);
  REQUIRE(marked.size() == clean.size());
  CHECK(marked.inputs == clean.inputs);
  files.trusted_columns = {"a"};
  CHECK(ReadDataSet(files).inputs(0, 4) == std::stod(code));
  CHECK_THAT(ComplaintAbout({.inputs = "t.csv", .label_columns = {"a"}}), Mentions("a code"));
}

TEST_CASE("Honest values that are spelt like codes are read") {
  const TemporaryFolder folder;
  const auto [value, first, step] = GENERATE(table<std::string, double, double>({
      {"99", 18, 2},     // Ages.
      {"999", 49, 10},   // Prices.
      {"-1", -10, 0.5},  // Temperatures.
      {"-1", 1, 0},      // Signs.
      {"-99", -90, 1},   // Decibels.
  }));
  CAPTURE(value, first);
  CHECK(ReadDataSet(TableWith("a", Marked(value, first, step))).size() == kTableRows);
  const auto log_count = [](int row) { return fmt::to_string(std::log2(row % 15 + 0.5)); };
  CHECK(ReadDataSet(TableWith("a", log_count)).size() == kTableRows);
}

TEST_CASE("Marks for a missing value act as NA does, and their column is named") {
  const TemporaryFolder folder;
  const std::string mark =
      GENERATE(as<std::string>(), "<NA>", ".", "#N/A", "-", "\\N", "NA_real_", ".a", "Refused");
  DataFiles files = TableWith("a", Marked(mark, 0, 0.25));
  files.missing_marks = {"refused"};
  CHECK_THAT(ComplaintAbout(files), Mentions("line 6") && Mentions("--drop-missing"));
  files.drop_missing = true;
  const DataSet data = ReadDataSet(files);
  CHECK(data.size() == kTableRows - 7);
  CHECK_THAT(data.notes.front(), Mentions("7 in 'a'"));

  TableWith("a", [&](int row) { return row % 3 == 0 ? "0.5" : mark; });
  CHECK_THAT(ReadDataSet(files).notes.back(), Mentions("--ignore 'a' would keep 40 more"));
}

TEST_CASE("Numbers with thousands marks, units or currencies are numbers") {
  const TemporaryFolder folder;
  const auto [before, thousands, after, fraction] =
      GENERATE(table<std::string, std::string, std::string, double>({
          {"", ".", "", 0},
          {"", ",", "", 0},
          {"", ".", ",5", 0.5},
          {"", ",", ".25", 0.25},
          {"", "'", "", 0},
          {"", "\u00A0", ",5 €", 0.5},
          {"", "", " kg", 0},
          {"", "", "%", 0},
          {"$", ",", ".50", 0.5},
      }));
  CAPTURE(before, thousands, after);
  const auto whole = [](int row) { return 700 + 45 * (Scattered(row) % 50); };
  DataFiles files = TableWith(
      "a",
      [&, before = before, thousands = thousands, after = after](int row) {
        std::string digits = std::to_string(whole(row));
        if (digits.size() > 3) digits.insert(1, thousands);
        return before + digits + after;
      },
      ';');
  files.encoded_columns = {"all"};
  const DataSet data = ReadDataSet(files);
  REQUIRE(data.inputs.rows() == 2);
  for (int row = 0; row < kTableRows; ++row) CHECK(data.inputs(0, row) == whole(row) + fraction);
}

TEST_CASE("A mark that could be of either kind needs --decimal") {
  const TemporaryFolder folder;
  const CellOfRow cell = [](int row) { return fmt::format("1.{}", 100 + row % 30); };
  CHECK(ReadDataSet(TableWith("a", cell)).inputs(0, 1) == 1.101);
  DataFiles files = TableWith("a", cell, ';');
  CHECK_THAT(ComplaintAbout(files), Mentions("'1.100'") && Mentions("--decimal"));
  files.decimal_mark = '.';
  CHECK(ReadDataSet(files).inputs(0, 1) == 1.101);
  files.decimal_mark = ',';
  CHECK(ReadDataSet(files).inputs(0, 1) == 1101);
}

TEST_CASE("Dates, mixed units and names are encoded only if they are named") {
  const TemporaryFolder folder;
  const std::string form =
      GENERATE(as<std::string>(), "2021-03-{:02}", "{}/3/21", "March {}", "{}Mar2021",
               "Mon 1 Mar 2021 12:{:02}", "9:{:02} PM", "Q1 20{:02}", "<{} kg");
  CAPTURE(form);
  DataFiles files =
      TableWith("a", [&](int row) { return fmt::format(fmt::runtime(form), 1 + row % 25); });
  files.encoded_columns = {"all"};
  CHECK_THAT(ComplaintAbout(files), Mentions("--ignore 'a'"));
  TableWith("a", [](int row) { return fmt::format("Smith {}", row); });
  CHECK_THAT(ComplaintAbout(files), Mentions("another text in most rows"));
  TableWith("a", [](int row) { return fmt::format("ward{}", row % 25); });
  CHECK(ReadDataSet(files).inputs.rows() == 26);
  TableWith("a", [&](int row) { return fmt::format(fmt::runtime(form), 1 + row % 25); });
  files.encoded_columns = {"all", "a"};
  CHECK(ReadDataSet(files).inputs.rows() == 26);
}

TEST_CASE("A table of words keeps its rows when late cells are numbers") {
  const TemporaryFolder folder;
  std::string text = GENERATE(as<std::string>(), "", "Cars\n", "price,room,doors,verdict\n");
  for (int row = 0; row < 100; ++row) {
    text +=
        fmt::format("{},{},{},{}\n", row % 2 == 0 ? "low" : "high", row % 3 == 0 ? "small" : "big",
                    row >= 40 && row % 10 > 1 ? "2" : "many", row % 7 < 3 ? "good" : "bad");
  }
  const DataSet data = ReadDataSet(
      {.inputs = WriteFile("t.csv", text), .label_columns = {"4"}, .encoded_columns = {"all"}});
  CHECK(data.size() == 100);
  CHECK(data.inputs.rows() == 6);
  CHECK(data.classes == Names{"bad", "good"});
}

TEST_CASE("One message names all troubled columns") {
  const TemporaryFolder folder;
  std::string text = "town,sex,gap,hole,coded,typo,y\n";
  for (int row = 0; row < 12; ++row) {
    text +=
        row == 8 ? "Rome,m,,NA,-999,1..5,2\n" : fmt::format("Oslo,f,1,2,{0},{0},{0}\n", row % 4);
  }
  const std::string message =
      ComplaintAbout({.inputs = WriteFile("t.csv", text), .label_columns = {"y"}});
  for (const char* part : {"--encode 'town,sex'", "(gap)", "'hole'", "(coded)", "(typo)", "--task"})
    CHECK_THAT(message, Mentions(part));
}

TEST_CASE("A table in memory is checked as its file is") {
  const std::vector<double> numbers = {NAN, 0.5, NAN, 1.5, NAN, -999, NAN, 2.5, NAN, 0, NAN, 3};
  InMemory table{
      .bytes = {reinterpret_cast<const char*>(numbers.data()), sizeof(double) * numbers.size()},
      .type = "=f8",
      .shape = {6, 2},
      .column_names = {"Price", "y"}};
  for (std::size_t row = 0; row < 6; ++row)
    table.words.push_back({row, 0, fmt::format("${},200", row + 1)});
  DataFiles files{.inputs = {"<data>", table}, .label_columns = {"y"}, .drop_missing = true};
  CHECK_THAT(ComplaintAbout(files), Mentions("--missing -999"));
  files.missing_marks = {"-999"};
  CHECK(ReadDataSet(files).inputs == Eigen::RowVectorXd{{1200, 2200, 4200, 5200, 6200}});
}

TEST_CASE("A test file's columns and categories are matched by name") {
  const TemporaryFolder folder;
  DataFiles files{
      .inputs = WriteFile("a.csv", "a,town,b,y\n1,Rome,2,0.5\n3,Oslo,4,1.5\n5,Rome,6,2.5\n"),
      .label_columns = {"4"},
      .encoded_columns = {"all"}};
  const DataSet training = ReadDataSet(files);
  CHECK(training.feature_names == Names{"a", "b", "town=oslo", "town=rome"});
  files.training = &training;
  files.task = training.task;
  files.inputs = WriteFile(
      "b.csv", GENERATE(as<std::string>(), "Y,b,more,Town,a\n0.25,8,0,Rome,7\n0.75,10,0,Bern,9\n",
                        "7,Rome,8,0.25\n9,Bern,10,0.75\n"));
  const DataSet test = ReadDataSet(files);
  CHECK(test.inputs.transpose() == Eigen::Matrix<double, 2, 4>{{7, 8, 0, 1}, {9, 10, 0, 0}});
  CHECK(test.labels == Eigen::Vector2d(0.25, 0.75));
  files.inputs = WriteFile("b.csv", "c,town,d,y\n1,Rome,2,0.5\n");
  CHECK_THAT(ComplaintAbout(files), Mentions("lacks the columns 'a', 'b'"));
}

TEST_CASE("LIBSVM files of different widths have zeros for what they do not mention") {
  const TemporaryFolder folder;
  WriteFile("narrow", "0.5 1:1 2:3\n1.5 1:2\n2.5 2:1\n");
  WriteFile("padded", "0.5 1:1 2:3 3:0\n1.5 1:2\n2.5 2:1\n");
  WriteFile("wide", "0.2 1:1 3:3\n1.2 2:2 3:1\n2.2 2:1\n");
  const std::string form =
      GENERATE(as<std::string>(), "--data {} --test-data wide", "--data wide --test-data {}");
  const auto error_with = [&](const char* file) {
    return First("test_mse", "network --width 3 --epochs 3 --trials 1 " +
                                 fmt::format(fmt::runtime(form), file));
  };
  CHECK(error_with("narrow") == error_with("padded"));
}

}  // namespace
}  // namespace replicurve::testing
