#include "replicurve/spectrum_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <utility>

#include "base/numbers.h"
#include "base/refuse.h"
#include "io/numeric_file.h"
#include "io/results/output_file.h"
#include "replicurve/table.h"

namespace replicurve {
namespace {

struct Field {
  std::string_view name;
  std::string_view plural;
  double Level::*member;
};

constexpr std::array kFields = {Field{"eigenvalue", "eigenvalues", &Level::eigenvalue},
                                Field{"power", "powers", &Level::power},
                                Field{"multiplicity", "multiplicities", &Level::multiplicity}};

using Columns = std::vector<std::size_t>;

// The column of an array that gives one of kFields.
struct FieldSource {
  Array array;
  std::size_t column;
};

// The last field may be absent. Messages give the `lines` of a text, or else the rows.
LevelRows RowsOf(std::vector<FieldSource> sources, std::string name,
                 std::vector<std::size_t> lines = {}) {
  const std::size_t count = sources.front().array.rows;
  auto read = [sources = std::move(sources)](std::size_t first, std::span<Level> block) {
    std::vector<double> values(block.size());
    std::ranges::fill(block, Level{});
    for (std::size_t field = 0; field < sources.size(); ++field) {
      sources[field].array.ReadColumn(sources[field].column, first, values);
      for (std::size_t i = 0; i < block.size(); ++i) block[i].*kFields[field].member = values[i];
    }
  };
  auto locate = [name = std::move(name), lines = std::move(lines)](std::size_t row) {
    return lines.empty() ? fmt::format("{}, row {}", name, row + 1)
                         : fmt::format("{}, line {}", name, lines[row]);
  };
  return {count, std::move(read), std::move(locate)};
}

LevelRows RowsOf(const Array& array, const Columns& columns, std::vector<std::size_t> lines = {}) {
  std::vector<FieldSource> sources;
  for (const std::size_t column : columns) sources.push_back({array, column});
  return RowsOf(std::move(sources), array.name, std::move(lines));
}

Columns InOrder(const Array& array) {
  if (array.columns == 2) return {0, 1};
  if (array.columns == 3) return {0, 1, 2};
  Refuse(
      "{} is {} x {}, but a spectrum has the columns eigenvalue, power and optionally "
      "multiplicity; for two separate lists, add --spectrum-power",
      array.name, array.rows, array.columns);
}

bool Names(const Field& field, std::string_view word) {
  return IsAmong(word, {field.name, field.plural});
}

// Stops at the first field that the header lacks.
Columns ByName(const std::string& name, const std::vector<std::string>& header) {
  Columns columns;
  for (const Field& field : kFields) {
    const auto names_it = [&field](const std::string& word) { return Names(field, word); };
    if (std::ranges::count_if(header, names_it) > 1) {
      Refuse("{} has more than one column named '{}'", name, field.name);
    }
    const auto found = std::ranges::find_if(header, names_it);
    if (found == header.end()) break;
    columns.push_back(found - header.begin());
  }
  return columns;
}

// A caption is the header if it has a word a column and one of them is a field's name, or if the
// fields that it mentions are as many as the columns.
std::vector<std::string> HeaderIn(const std::string& caption, std::size_t width) {
  std::vector<std::string> words;
  boost::split(words, Lowercase(caption), !(boost::is_alnum() || boost::is_any_of("_")));
  std::erase(words, "");
  std::vector<std::string> fields = words;
  std::erase_if(fields, [](const std::string& word) {
    return std::ranges::none_of(kFields, [&word](const Field& f) { return Names(f, word); });
  });
  if (fields.size() == width) return fields;
  return words.size() == width && !fields.empty() ? words : std::vector<std::string>();
}

// Ignoring a misnamed column of multiplicities would give wrong numbers.
void RefuseUnnamedMultiplicities(const Sheet& sheet, const Array& numbers, const Columns& used) {
  for (std::size_t column = 0; column < sheet.width; ++column) {
    bool counts = std::ranges::find(used, column) == used.end();
    bool numbers_the_rows = true;
    bool exceeds_one = false;
    for (std::size_t row = 0; row < sheet.rows() && counts; ++row) {
      const double value = numbers.At(row, column);
      counts = std::isnan(value) || (IsWhole(value) && value >= 0);
      exceeds_one = exceeds_one || value > 1;
      numbers_the_rows =
          numbers_the_rows && value == numbers.At(0, column) + static_cast<double>(row);
    }
    const std::string& name = sheet.header[column];
    const bool suggests_it =
        name.starts_with("mult") || name.starts_with("degen") || name.starts_with("count");
    if (counts && exceeds_one && (suggests_it || !numbers_the_rows)) {
      Refuse("{}: the column '{}' could hold multiplicities; name it 'multiplicity' or remove it",
             sheet.name, name);
    }
  }
}

Columns ChooseColumns(const Sheet& sheet, const Array& numbers) {
  if (!sheet.header.empty()) {
    Columns columns = ByName(sheet.name, sheet.header);
    if (columns.size() < 2) {
      Refuse("{} has no column named '{}'; its header is: {}", sheet.name,
             kFields[columns.size()].name, fmt::join(sheet.header, ", "));
    }
    if (columns.size() == 2) RefuseUnnamedMultiplicities(sheet, numbers, columns);
    return columns;
  }
  if (Names(kFields[0], sheet.caption)) {
    Refuse("{} has only a column of eigenvalues; add their power, or --spectrum-power", sheet.name);
  }
  Columns columns = InOrder(numbers);
  if (numbers.StartsWithColumnNumbers()) {
    Refuse("{}, line {}: this could be a level or pandas' column numbers; name the columns",
           sheet.name, sheet.lines.front());
  }
  return columns;
}

[[noreturn]] void RefuseCounts(std::string_view place, std::size_t eigenvalues,
                               std::size_t powers) {
  Refuse("{}: there are {} eigenvalues but {} powers", place, eigenvalues, powers);
}

void RefuseWords(const Sheet& sheet, const Columns& columns) {
  const Sheet::Word* first_gap = nullptr;
  std::vector<std::size_t> filled(sheet.width, sheet.rows());
  for (const Sheet::Word& word : sheet.words) {
    if (std::ranges::find(columns, word.column) == columns.end()) continue;
    if (!word.text.empty()) sheet.RefuseWord(word);
    if (first_gap == nullptr) first_gap = &word;
    --filled[word.column];
  }
  if (first_gap == nullptr) return;
  if (filled[columns[0]] == filled[columns[1]]) sheet.RefuseWord(*first_gap);
  RefuseCounts(
      fmt::format("{}, line {}, column {} is empty", sheet.name, sheet.lines[first_gap->row],
                  sheet.index_columns + first_gap->column + 1),
      filled[columns[0]], filled[columns[1]]);
}

// numpy.array([eigenvalues, powers]) has a level in each column.
bool IsSideways(const Array& array) {
  return array.columns > 3 && (array.rows == 2 || array.rows == 3);
}

LevelRows RowsOf(Array array) {
  if (IsSideways(array)) array = array.Transposed();
  return RowsOf(array, InOrder(array));
}

LevelRows RowsOf(Sheet sheet) {
  const Array numbers = ArrayOfRows(sheet.name, std::move(sheet.numbers), sheet.width);
  if (sheet.header.empty()) sheet.header = HeaderIn(sheet.caption, sheet.width);
  if (sheet.header.empty() && sheet.words.empty() && IsSideways(numbers)) return RowsOf(numbers);
  const Columns columns = ChooseColumns(sheet, numbers);
  RefuseWords(sheet, columns);
  LevelRows rows = RowsOf(numbers, columns, std::move(sheet.lines));
  for (std::size_t column = 0; column < sheet.header.size(); ++column) {
    const bool derived = IsAmong(sheet.header[column], {"degree", "cumulative_power"});
    if (derived || std::ranges::find(columns, column) != columns.end()) continue;
    rows.notes.push_back(
        fmt::format("{}: the column '{}' is not used", sheet.name, sheet.header[column]));
  }
  return rows;
}

LevelRows RowsOf(const Table& table, const std::string& name) {
  std::vector<FieldSource> sources;
  sources.reserve(kFields.size());
  for (const Field& field : kFields)
    sources.push_back({ArrayOfRows(name, table.Numbers(field.name), 1), 0});
  return RowsOf(std::move(sources), name);
}

}  // namespace

Spectrum ReadSpectrum(const Input& input, int threads) {
  if (ExtensionOf(input.name) == ".json")
    return Spectrum(RowsOf(ReadTable(input.name), input.name), threads);
  return Spectrum(
      std::visit([](auto file) { return RowsOf(std::move(file)); }, ReadNumericFile(input)),
      threads);
}

Spectrum ReadSpectrum(const Input& eigenvalues, const Input& powers, int threads) {
  std::vector<FieldSource> sources = {{ReadArray(eigenvalues).AsList(), 0},
                                      {ReadArray(powers).AsList(), 0}};
  const std::string both = eigenvalues.name + " and " + powers.name;
  if (sources[0].array.rows != sources[1].array.rows) {
    RefuseCounts(both, sources[0].array.rows, sources[1].array.rows);
  }
  return Spectrum(RowsOf(std::move(sources), both), threads);
}

}  // namespace replicurve
