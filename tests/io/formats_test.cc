#include <fmt/ranges.h>

#include <algorithm>

#include "io/checksum.h"
#include "io/numeric_file.h"
#include "replicurve/data_set.h"
#include "tests/testing.h"

// Other programs wrote the samples; tests/data/formats/make.py shows what they hold.
namespace replicurve::testing {
namespace {

constexpr const char* kSampleMatrix = "4 0 2; 0 7 1; 5 3 -0.5";
constexpr const char* kSampleWords = "1; 'cat'; 'dög'; 'cat'";
constexpr const char* kSampleImages =
    "0 1 2 3 4 5 6 7 8 9 10 11; 12 13 14 15 16 17 18 19 20 21 22 23";

std::string FormatSample(const std::string& name) { return Fixture("formats/" + name); }

// Text as it is. Otherwise the header and the rows, with words in quotes.
std::string Shown(const std::string& name) {
  const Contents contents = ReadContents(name);
  if (const auto* text = std::get_if<Bytes>(&contents)) return std::string(text->view);
  std::vector<std::string> rows;
  if (const auto* array = std::get_if<Array>(&contents)) {
    for (std::vector<double> row(array->columns); rows.size() < array->rows;) {
      array->Transposed().ReadColumn(rows.size(), 0, row);
      rows.push_back(fmt::to_string(fmt::join(row, " ")));
    }
  } else {
    const auto& sheet = std::get<Sheet>(contents);
    std::vector<std::string> cells(sheet.numbers.size());
    std::ranges::transform(sheet.numbers, cells.begin(),
                           [](double x) { return fmt::to_string(x); });
    for (const auto& [row, column, text] : sheet.words)
      cells[row * sheet.width + column] = "'" + text + "'";
    rows.push_back(fmt::to_string(fmt::join(sheet.header, " ")));
    for (auto first = cells.begin(); first != cells.end(); first += std::ssize(sheet.header))
      rows.push_back(fmt::to_string(fmt::join(first, first + std::ssize(sheet.header), " ")));
  }
  return fmt::to_string(fmt::join(rows, "; "));
}

std::string RefusalToShow(const std::string& name) {
  return Refusal([&] { Shown(name); });
}

TEST_CASE("Arrays in every format give the numbers and words that were saved") {
  for (const char* name :
       {"zip64.npz:x", "tensors.safetensors:f32", "tensors.safetensors:f16",
        "tensors.safetensors:bf16", "tensors.safetensors:dense/kernel:0", "v4.mat", "v5.mat:X",
        "v5.mat:S", "v5.mat:set.x", "v73.mat:X", "v73.mat:S", "v73.mat:set.x"}) {
    CAPTURE(name);
    CHECK(Shown(FormatSample(name)) == kSampleMatrix);
  }
  for (const char* name : {"zip64.npz:words", "zip64.npz:big_endian", "zip64.npz:bytes",
                           "v5.mat:cells", "v5.mat:chars", "v73.mat:cells"}) {
    CAPTURE(name);
    CHECK(Shown(FormatSample(name)) == kSampleWords);
  }
  CHECK(Shown(FormatSample("zip64.npz:mixed")) == "1 2; 1.5 'a'; 2 'b'");
}

TEST_CASE("Images stored by column give the features of those stored by row") {
  for (const char* name : {"zip64.npz:fortran", "v5.mat:images", "v73.mat:images"})
    CHECK(Shown(FormatSample(name)) == kSampleImages);
}

TEST_CASE("SPSS, Stata and SAS files keep their missing values, categories and dates") {
  const std::string dates = " '2024-02-29' '1999-12-31 08:30:00'";
  const std::string survey = "age sex region mood pet day moment; 30 1 'east' 1 'cat'" + dates +
                             "; '' 2 'north' 2 ''" + dates + "; '' 1 'south' 5 'dog'" + dates;
  CHECK(Shown(FormatSample("survey.sav")) == survey);
  CHECK(Shown(FormatSample("survey.dta")) == survey);
  CHECK(Shown(FormatSample("survey.xpt")) ==
        "age pet day moment; 30 'cat'" + dates + "; 99 ''" + dates + "; '' 'dog'" + dates);
}

TEST_CASE("A worksheet's cells keep their places and their kinds") {
  CHECK(Shown(FormatSample("kinds.xlsx:sheet")) ==
        R"(TRUE,,"#DIV/0!","say ""a, b""","2024-02-29","1999-12-31 08:30:00","00:01:02")");
  CHECK(Shown(FormatSample("inline.xlsx")) == "\n,\"when\"\n,\"2024-02-29\"");
}

TEST_CASE("A workbook, an archive and a MATLAB file give the same data set") {
  const auto files = GENERATE(
      DataFiles{.inputs = FormatSample("shared.xlsx"), .label_columns = {"y"}},
      DataFiles{.inputs = FormatSample("shared.xlsx:Pilot data"), .label_columns = {"y"}},
      DataFiles{.inputs = FormatSample("zip64.npz:x"), .labels = FormatSample("zip64.npz:words")},
      DataFiles{.inputs = FormatSample("v5.mat:X"), .labels = FormatSample("v5.mat:cells")});
  const DataSet data = ReadDataSet(files);
  CHECK(data.inputs.transpose() == Eigen::Matrix3d{{4, 0, 2}, {0, 7, 1}, {5, 3, -0.5}});
  CHECK(data.labels == Eigen::Vector3d(-1, 1, -1));
}

TEST_CASE("ARFF rows may be dense or sparse, and their values quoted or missing") {
  const TemporaryFolder folder;
  const std::string header =
      "\xEF\xBB\xBF% A trial\r\n@RELATION 'a b'\r\n\r\n@attribute 'Leaf size' REAL % in cm\r\n"
      "@attribute on{0,1}\n@attribute kind { 3, 1,2 }\n@attribute\tnote\tstring\n"
      "@attribute day date yyyyMMdd\n@data\n";
  const std::string rows =
      GENERATE(as<std::string>(), "1.5, 1, 2, 'it\\'s, 5%', 20240229\n% more\n?,0,3,\"\",?,{1}\n",
               "{0 1.5, 1 1, 2 2, 3 \"it's, 5%\", 4 20240229}\r{4 ?, 0 ?, 3 ''}");
  CHECK(Shown(WriteFile("d", header + rows)) ==
        "leaf size on kind note day; 1.5 1 '2' 'it's, 5%' '20240229'; '?' 0 '3' '' '?'");
}

TEST_CASE("Categories that are declared as 1, 2, 3 are not taken for amounts") {
  const TemporaryFolder folder;
  DataFiles files{.inputs = WriteFile("d",
                                      "@relation r\n@attribute x {1,2,3}\n@attribute y {1,2,3}\n"
                                      "@data\n1,3\n2,1\n3,2\n1,1\n"),
                  .label_columns = {"y"}};
  CHECK_THAT(Refusal([&] { static_cast<void>(ReadDataSet(files)); }), Mentions("--encode"));
  files.encoded_columns = {"all"};
  const DataSet data = ReadDataSet(files);
  CHECK(data.inputs.rows() == 3);
  CHECK(data.classes == std::vector<std::string>{"1", "2", "3"});
}

TEST_CASE("Faulty ARFF is refused with its line") {
  const TemporaryFolder folder;
  const auto [rest, cause] = GENERATE(table<std::string, std::string>({
      {"@data\n1,a\n2\n", "line 6: 1 values, where there are 2"},
      {"@data\n1,a b\n", "line 5: more values"},
      {"@data\n1,c\n", "line 5: 'c' is not a declared value of 'y'"},
      {"@data\n1,'a\n", "never closed"},
      {"@data\n1,a,{2}\n", "weight"},
      {"@data\n{2 1}\n", "'2' is not an index from 0 to 1"},
      {"@data\n{0 1, 0 2}\n", "twice"},
      {"@data\n", "no rows"},
      {"@attribute bag relational\n", "line 4: the type 'relational'"},
      {"1,a\n", "line 4: @attribute or @data"},
  }));
  const std::string header = "@relation r\n@attribute x numeric\n@attribute y {a,b}\n";
  CHECK_THAT(RefusalToShow(WriteFile("d", header + rest)), Mentions(cause));
}

TEST_CASE("Text may be UTF-16 with a byte-order mark, or gzipped and padded") {
  using namespace std::string_literals;
  const TemporaryFolder folder;
  CHECK(Shown(WriteFile("little", "\xFF\xFE\xF6\0\t\0\xAC\x20"s)) == "ö\t€");
  CHECK(Shown(WriteFile("big", "\xFE\xFF\0\xF6\0\t\x20\xAC"s)) == "ö\t€");
  CHECK_THAT(RefusalToShow(WriteFile("odd", "\xFF\xFE\xF6\0\t"s)), Mentions("damaged UTF-16"));
  REQUIRE(Shell("(echo 1 | gzip; echo 2 | gzip; head -c 512 /dev/zero) > padded").status == 0);
  CHECK(Shown("padded") == "1\n2\n");
  CHECK_THAT(RefusalToShow(WriteFile("tail", ReadFile("padded") + "3\n")), Mentions("damaged"));
}

TEST_CASE("What cannot be read is refused with a way forward") {
  const TemporaryFolder folder;
  const auto [name, cause] = GENERATE(table<std::string, std::string>({
      {"kinds.xlsx", "it has Sheet, Unsolved"},
      {"kinds.xlsx:Unsolved", "line 1, column 2: the formula has not been calculated"},
      {"shared.xlsx:Unsolved", "line 2, column 2: the formula has not been calculated"},
      {"v5.mat:x", "but no 'x'"},
      {"v5.mat:set", "it has set.x"},
      {"v5.mat:Z", "complex"},
      {"v73.mat:Z", "complex"},
      {"v73.mat:table", "writetable"},
      {"tensors.safetensors:f8", "F8_E5M2"},
      {"survey.sav:age", "has no member 'age'"},
  }));
  CHECK_THAT(RefusalToShow(FormatSample(name)), Mentions(cause));
}

TEST_CASE("A foreign format is named, and text that starts like one is not") {
  const TemporaryFolder folder;
  CHECK_THAT(RefusalToShow(WriteFile("d", "PAR1\x15\x04")), Mentions("pandas.read_parquet"));
  CHECK_THAT(RefusalToShow(WriteFile("d", "\x80\x04\x95")), Mentions("never loaded"));
  CHECK_THAT(RefusalToShow(WriteFile("d", "\xD0\xCF\x11\xE0")), Mentions("as .xlsx"));
  CHECK(Shown(WriteFile("d", "PAR1,PAR2\n1,2\n")) == "PAR1,PAR2\n1,2\n");
  CHECK(Shown(WriteFile("ascii.mat", "1 2\n")) == "1 2\n");
}

TEST_CASE("A member belongs to its file, whatever colons their names have") {
  const TemporaryFolder folder;
  const std::string file =
      WriteFile("12:30.safetensors", ReadFile(FormatSample("tensors.safetensors")));
  CHECK(FileOf(file) == file);
  CHECK(FileOf(file + ":dense/kernel:0") == file);
  CHECK(ChecksumOf(file + ":f16") == Checksum(ReadFile(file)) + ":f16");
}

TEST_CASE("A file that is cut short is refused, or still has all of the member") {
  const TemporaryFolder folder;
  const auto [file, member] =
      GENERATE(table<std::string, std::string>({{"zip64.npz", ":x"},
                                                {"tensors.safetensors", ":f16"},
                                                {"shared.xlsx", ""},
                                                {"v4.mat", ":X"},
                                                {"v5.mat", ":S"},
                                                {"v73.mat", ":X"},
                                                {"survey.sav", ""},
                                                {"survey.dta", ""}}));
  const std::string whole = ReadFile(FormatSample(file));
  const std::string expected = Shown(FormatSample(file + member));
  for (std::size_t size = 16; size < whole.size(); size += 1 + whole.size() / 50) {
    CAPTURE(file, size);
    std::string shown = expected;
    Refusal([&, name = WriteFile(file, whole.substr(0, size)) + member] { shown = Shown(name); });
    CHECK(shown == expected);
  }
}

}  // namespace
}  // namespace replicurve::testing
