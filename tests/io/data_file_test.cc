#include <cstring>

#include "replicurve/data_set.h"
#include "tests/testing.h"

namespace replicurve::testing {
namespace {

using namespace std::string_literals;

// Each file below spells these three points, of the classes -1, +1 and -1.
void CheckIsClean(const DataSet& data) {
  REQUIRE(data.inputs.rows() == 3);
  REQUIRE(data.size() == 3);
  CHECK(data.inputs.transpose() == Eigen::Matrix3d{{4, 0, 2}, {0, 7, 1}, {5, 3, 0}});
  CHECK(data.labels == Eigen::Vector3d(-1, 1, -1));
  CHECK(data.classifies());
}

std::string RefusalOf(const DataFiles& files) {
  return Refusal([&] { static_cast<void>(ReadDataSet(files)); });
}

std::string Npy(const std::string& type, const std::string& shape, const std::string& numbers) {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': False, 'shape': " + shape + "}\n";
  return "\x93NUMPY\x01\0"s + static_cast<char>(header.size()) + '\0' + header + numbers;
}

TEST_CASE("A table as people save it gives the clean file's data") {
  const TemporaryFolder folder;
  const std::string text = GENERATE(
      as<std::string>(), "a,b,c,y\n4,0,2,0\n0,7,1,1\n5,3,0,0\n",
      "\xEF\xBB\xBF\"Y\";\"A\";\"B\";\"C\"\r\nno;4,0;0;2\r\n\r\nYES;0;7;1\r\nNo;5;3;0\r\n",
      "Pilot study, 2024\n\na\tb\tc\ty\n4\t0\t2\tcat\n0\t7\t1\tdog\n5\t3\t0\tcat\n",
      ",a,b,c,y\n8,4,0,2,False\n2,0,7,1,True\n5,5,3,0,False\n",
      "0,1,2,y\n4,0,2,3\n0,7,1,9\n5,3,0,3\n", ",0,1,2,y\n0,4,0,2,3\n1,0,7,1,9\n2,5,3,0,3\n",
      "ID a b c y\n11 4 0 2 -1\n12 0 7 1 +1\n13 5 3 0 -1\n",
      "Patient ID,lipid,b,c,y\n11,4,0,2,-1\n32,0,7,1,+1\n13,5,3,0,-1\n",
      "PassengerId,a,b,c,y\n11,4,0,2,-1\n12,0,7,1,+1\n13,5,3,0,-1\n",
      "# a,b,c,y\n4,0,2,0\n0,7,1,1\n5,3,0,0\n", "400,402,404,y\n4,0,2,0\n0,7,1,1\n5,3,0,0\n",
      "\"a\" \"b\" \"c\" \"y\"\n\"plot 1\" 4 0 2 0\n\"plot 2\" 0 7 1 1\n\"plot 3\" 5 3 0 0\n",
      "a\tb\tc\ty\n17\t4\t0\t2\t0\n9\t0\t7\t1\t1\n12\t5\t3\t0\t0\n",
      "a,b,c,y\ncm,1,m/s,\n4,0,2,0\n0,7,1,1\n5,3,0,0\n",
      "Inputs,,,Outcome\na,b,c,y\n(kg),(%),(s),(-)\n4,0,2,0\n0,7,1,1\n5,3,0,0\n",
      "a,b,c,y\n4,0,2,0\na,b,c,y\n0,7,1,1\n5,3,0,0\n",
      ",a,b,c,y\np,4,0,2,0\nq,0,7,1,1\nr,5,3,0,0\nTotal,9,10,3,1\n",
      "rownames,a,b,notes,c,y\nFiat,4,0,,2,0\nAudi,0,7,,1,1\nOpel,5,3,NA,0,0\n",
      "id,a,b,c,y\nWard 1 # 2,4,0,2,0\n7 # 3,0,7,1,1 # checked, twice\nWard 2 # 1,5,3,0,0\n",
      "```csv\na,b,c,y\n4 kg,$0,2%,0\n0,$7,1%,1\n5kg,$3.00,0%,0\n```\n");
  CAPTURE(text);
  CheckIsClean(ReadDataSet({.inputs = WriteFile("d.txt", text), .label_columns = {"y"}}));
}

TEST_CASE("Features and labels may be in two files of any formats") {
  const TemporaryFolder folder;
  const std::string numbers = "\4\0\2\0\7\1\5\3\0"s;
  const std::string inputs = GENERATE_COPY(
      "4 0 2\n0 7 1\n5 3 0\n"s, "0,1,2\n4,0,2\n0,7,1\n5,3,0\n"s, Npy("|u1", "(3, 3, 1)", numbers),
      "\0\0\x08\3\0\0\0\3\0\0\0\1\0\0\0\3"s + numbers);
  const std::string labels =
      GENERATE("0\n1\n0\n"s, "0,1,0"s, "0\n2\n5\n2\n"s, "cat\ndog\nCat\n"s,
               "kind\ncat\ndog\ncat\n"s, "\"\",\"x\"\n\"1\",\"a\"\n\"2\",\"b\"\n\"3\",\"a\"\n"s,
               Npy("|b1", "(1, 3)", "\0\1\0"s), "\0\0\x08\1\0\0\0\3\0\1\0"s);
  CAPTURE(inputs, labels);
  CheckIsClean(ReadDataSet({.inputs = WriteFile("x", inputs), .labels = WriteFile("y", labels)}));
}

TEST_CASE("LIBSVM text has the right width, wherever its indices start") {
  const TemporaryFolder folder;
  const std::string text =
      GENERATE(as<std::string>(), "-1 1:4 3:2\n+1 2:7 3:1 \n-1 1:5 2:3\n",
               "# svmlight\r\n1 0:4 2:2\r\n2 1:7 2:1 # second\r\n1 0:5 1:3",
               "0 qid:1 1:4 3:2\n1 qid:1 2:7 3:1\n0 qid:2 1:5 2:3\n",
               "0 1:4 3:2 #docid = \"A\n1 2:7 3:1#docid = B 9:9\n0 1:5 2:3\t#c\n");
  CAPTURE(text);
  CheckIsClean(ReadDataSet({.inputs = WriteFile("d", text)}));
  REQUIRE(Shell("gzip d").status == 0);
  CheckIsClean(ReadDataSet({.inputs = "d.gz"}));
}

TEST_CASE("Damaged data files are refused by name") {
  const TemporaryFolder folder;
  CHECK_THAT(RefusalOf({WriteFile("cut", "\0\0\x08\2\0\0\0\3\0\0\0\3\1\2"s)}),
             Mentions("cut is truncated"));
  CHECK_THAT(RefusalOf({WriteFile("s", "1 1:2\n0 1:3\n1 1:4 x\n")}), Mentions("line 3: 'x'"));
  CHECK_THAT(RefusalOf({WriteFile("s", "1 1:2\n0 4000000000:3\n")}), Mentions("index"));
  REQUIRE(Shell("seq 9999 | gzip | head -c 999 > cut.gz").status == 0);
  CHECK_THAT(RefusalOf({"cut.gz"}), Mentions("cut.gz is a truncated"));
  CHECK_THAT(
      RefusalOf({.inputs = WriteFile("x", "1 2\n3 4\n5 6\n"), .labels = WriteFile("y", "1\n2\n")}),
      Mentions("x has 3 rows, but y has 2"));
  CHECK_THAT(RefusalOf({.inputs = WriteFile("x", ",u\na,1\nb,2\nc,3\n"),
                        .labels = WriteFile("y", ",v\nb,1\na,2\nc,2\n")}),
             Mentions("different orders"));
}

TEST_CASE("Missing values and text are named, with the option that mends them") {
  const TemporaryFolder folder;
  DataFiles files{
      .inputs = WriteFile("d.csv", "a,town,y\n1,Rome,0.5\nNA,Oslo,1.5\n3,oslo,2.5\n4,Rome,3\n"),
      .label_columns = {"y"}};
  CHECK_THAT(RefusalOf(files), Mentions("line 2, column 2 (town)") && Mentions("--encode 'town'"));
  files.encoded_columns = {"all"};
  CHECK_THAT(RefusalOf(files), Mentions("line 3, column 1 (a)") && Mentions("--drop-missing"));
  files.drop_missing = true;
  const DataSet data = ReadDataSet(files);
  CHECK(data.inputs.transpose() == Eigen::Matrix3d{{1, 0, 1}, {3, 1, 0}, {4, 0, 1}});
  CHECK(data.notes.front() ==
        "read 3 rows, 3 features, regression; left out 1 row(s) with missing values (1 in 'a')");
  files.label_columns = {"z"};
  CHECK_THAT(RefusalOf(files), Mentions("no column 'z'") && Mentions("a, town, y"));
}

TEST_CASE("Text cells may have blanks, numbers and number signs in them") {
  const TemporaryFolder folder;
  const DataSet data =
      ReadDataSet({.inputs = WriteFile("d.csv",
                                       "colour,stay,flag,y\n#f00,1 to 3 years,True,Type # 1\nred,4 "
                                       "to 6 years,False,None\n#f00,4 to 6 years,True,Type # 2\n"),
                   .label_columns = {"y"},
                   .encoded_columns = {"all"}});
  CHECK(data.notes.front() == "read 3 rows, 5 features, 3 classes");
}

TEST_CASE("The note accounts for the lines that are not data") {
  const TemporaryFolder folder;
  const std::string text = "Pilot\na,y\nkg,s\n4,0.5\n# 9,1.5\n2,2.5\n7,1\n";
  CHECK_THAT(
      ReadDataSet({.inputs = WriteFile("d.csv", text), .label_columns = {"y"}}).notes.front(),
      Mentions("3 rows") && Mentions("1 line(s) above") && Mentions("units on line 3") &&
          Mentions("1 line(s) that start like a comment"));
}

TEST_CASE("A row of dashes below the header holds units") {
  const TemporaryFolder folder;
  const std::string file = WriteFile("d.csv", "a,y\n-,-\n4,0.5\n2,2.5\n7,1\n");
  CHECK(ReadDataSet({.inputs = file, .label_columns = {"y"}}).labels ==
        Eigen::Vector3d(0.5, 2.5, 1));
}

TEST_CASE("Labels in one row keep their first value below pandas' column numbers") {
  const TemporaryFolder folder;
  const DataSet data = ReadDataSet({.inputs = WriteFile("x.csv", "a,b\n4,1\n2,5\n7,3\n"),
                                    .labels = WriteFile("y.csv", "0,1,2\n0.5,2.5,1\n")});
  CHECK(data.labels == Eigen::Vector3d(0.5, 2.5, 1));
}

TEST_CASE("A few whole numbers as labels need a task") {
  const TemporaryFolder folder;
  DataFiles files{.inputs = WriteFile("d.csv", "1,5\n2,7\n3,6\n3,6\n"), .label_columns = {"2"}};
  CHECK_THAT(RefusalOf(files), Mentions("--task"));
  files.task = LabelKind::kNumbers;
  CHECK(ReadDataSet(files).labels == Eigen::Vector4d(5, 7, 6, 6));
  files.task = LabelKind::kClasses;
  CHECK(ReadDataSet(files).labels.row(1) == Eigen::RowVector3d(0, 0, 1));
}

TEST_CASE("Repeated rows can be left out, and a dominant feature is pointed out") {
  const TemporaryFolder folder;
  const std::string rows = "100,1,2,0.5\n300,2,1,0.7\n200,0,0,0.2\n500,1,1,0.1\n";
  WriteFile("once", rows);
  WriteFile("twice", rows + rows);
  const std::string command = "predict --label 4 --kernel rbf --ridge 1 --data ";
  const Result result = Run(command + "twice --drop-repeats");
  CHECK(result.table.Numbers("test_mse") == Run(command + "once").table.Numbers("test_mse"));
  CHECK_THAT(result.notes.at(0), Mentions("4 repeated row"));
  CHECK_THAT(result.notes.at(1), Mentions("--standardize"));
}

}  // namespace
}  // namespace replicurve::testing
