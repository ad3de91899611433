#include "io/text/sheet.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/refuse.h"
#include "io/bytes.h"
#include "io/text/layout.h"
#include "io/text/numbers.h"

namespace replicurve {
namespace {

// Reads numbers, and sees to it that the whole file agrees on its decimal mark. Where words are
// allowed, it defers the cells in doubt to ReadAmounts, which judges each column as a whole.
class NumberReader {
 public:
  explicit NumberReader(Words words) : defers_(words == Words::kAllowed) {}

  std::optional<double> Read(const std::string& cell, std::size_t line) {
    if (const auto number = ParseNumber(cell)) {
      if (point_ || cell.find('.') == std::string::npos) return number;
      if (defers_ && (comma_ || CouldBeThousands(cell))) return {};
      point_ = {cell, line};
      return number;
    }
    const auto number = ParseCommaNumber(cell);
    if (!number || comma_is_decimal_) return number;
    if (defers_ && (point_ || CouldBeThousands(cell))) return {};
    comma_is_decimal_ = !CouldBeThousands(cell);
    if (!comma_) comma_ = {cell, line};
    return number;
  }

  [[nodiscard]] char decimal_mark() const { return point_ ? '.' : comma_ ? ',' : '\0'; }

  void RefuseAmbiguity(const std::string& name) const {
    if (comma_ && point_) {
      Refuse(
          "{} mixes '{}' on line {} with '{}' on line {}; save it with one decimal mark and no "
          "thousands separators",
          name, point_->text, point_->line, comma_->text, comma_->line);
    }
    if (comma_ && !comma_is_decimal_) {
      Refuse(
          "{}, line {}: the comma in '{}' could mark decimals or thousands; save the file with "
          "decimal points and no thousands separators",
          name, comma_->line, comma_->text);
    }
  }

 private:
  struct Example {
    std::string text;
    std::size_t line;
  };

  bool defers_;
  std::optional<Example> point_;
  std::optional<Example> comma_;
  bool comma_is_decimal_ = false;
};

// Holds records back until it is clear where the data start: a title may have numbers in it, and
// the first row of data may have a fault that must be reported rather than skipped.
class SheetBuilder {
 public:
  SheetBuilder(Sheet empty, Words words, std::span<const std::string> expected_names)
      : words_(words), expected_names_(expected_names), sheet_(std::move(empty)), numbers_(words) {}

  void Add(const Record& record) {
    if (record.cells.empty()) {
      if (sheet_.width == 0 && !seen_numbers_) sheet_.caption = record.comment;
      const bool below_a_line = sheet_.width > 0 || !held_.empty();
      if (below_a_line && sheet_.separator != ' ' &&
          record.comment.find(sheet_.separator) != std::string_view::npos)
        ++commented_rows_;
    } else if (sheet_.width > 0) {
      AddRow(record.line, record.cells);
    } else {
      held_.push_back(record);
      seen_numbers_ = seen_numbers_ || IsMostlyNumbers(record.cells);
      if (held_.size() == kHeldRecords) Start();
    }
  }

  Sheet Finish() && {
    if (sheet_.width == 0) Start();
    numbers_.RefuseAmbiguity(sheet_.name);
    sheet_.decimal_mark = numbers_.decimal_mark();
    if (commented_rows_ > 0)
      sheet_.left_out.push_back(
          fmt::format("{} line(s) that start like a comment", commented_rows_));
    if (words_ == Words::kAllowed) DropTotals();
    return std::move(sheet_);
  }

 private:
  static constexpr std::size_t kHeldRecords = 200;

  void Start() {
    if (held_.empty()) Refuse("{} has no rows of numbers", sheet_.name);
    const TableLayout layout = FindLayout(held_, expected_names_);
    if (!layout.has_numbers && words_ == Words::kRefused)
      Refuse("{} has no rows of numbers", sheet_.name);
    const std::size_t titles = layout.header.value_or(layout.data);
    if (titles > 0) sheet_.left_out.push_back(fmt::format("{} line(s) above the table", titles));
    sheet_.width = layout.width;
    if (layout.header) {
      SetHeader(held_[titles].cells);
      for (std::size_t units = titles + 1; units < layout.data; ++units)
        sheet_.left_out.push_back(fmt::format("the units on line {}", held_[units].line));
    } else if (titles > 0) {
      sheet_.caption = fmt::to_string(fmt::join(held_[titles - 1].cells, " "));
    }
    for (const Record& row : std::span(held_).subspan(layout.data)) AddRow(row.line, row.cells);
  }

  // An index has an empty name, or none at all.
  void SetHeader(std::span<const std::string> names) {
    if (names.size() > 1) header_cells_ = names;
    while (names.front().empty()) names = names.subspan(1);
    for (const std::string& name : names) sheet_.header.push_back(Lowercase(name));
    sheet_.index_columns = sheet_.width - names.size();
    sheet_.width = names.size();
  }

  // Spreadsheets often end with the sums of their columns.
  void DropTotals() {
    if (totals_.size() != 1 || totals_.front() + 1 != sheet_.rows() || sheet_.rows() < 3 ||
        sheet_.width < 2)
      return;
    sheet_.left_out.push_back(fmt::format("the totals on line {}", sheet_.lines.back()));
    if (sheet_.row_names.size() == sheet_.rows()) sheet_.row_names.pop_back();
    sheet_.lines.pop_back();
    sheet_.numbers.resize(sheet_.rows() * sheet_.width);
    while (!sheet_.words.empty() && sheet_.words.back().row == sheet_.rows())
      sheet_.words.pop_back();
  }

  void AddRow(std::size_t line, std::span<const std::string> cells) {
    if (std::ranges::equal(cells, header_cells_)) return;  // Joined files repeat it.
    if (IsAmong(cells.front(), {"total", "totals", "total:", "grand total", "sum"}))
      totals_.push_back(sheet_.rows());
    const std::size_t expected = sheet_.index_columns + sheet_.width;
    if (cells.size() > expected) {
      Refuse("{}, line {}: {} cells, where the table has {}", sheet_.name, line, cells.size(),
             expected);
    }
    for (std::size_t column = 0; column < sheet_.width; ++column) {
      static const std::string empty;
      const std::size_t position = sheet_.index_columns + column;
      const std::string& cell = position < cells.size() ? cells[position] : empty;
      const std::optional<double> number = numbers_.Read(cell, line);
      sheet_.numbers.push_back(number.value_or(kNan));
      if (!number) sheet_.words.push_back({sheet_.rows(), column, cell});
    }
    sheet_.lines.push_back(line);
    if (sheet_.index_columns > 0 && !IsNumber(cells.front()))
      sheet_.row_names.push_back(Lowercase(cells.front()));
  }

  Words words_;
  std::span<const std::string> expected_names_;
  Sheet sheet_;
  std::vector<Record> held_;
  std::span<const std::string> header_cells_;  // Among the held lines.
  std::vector<std::size_t> totals_;            // The rows that start with a word like "total".
  std::size_t commented_rows_ = 0;
  bool seen_numbers_ = false;
  NumberReader numbers_;
};

}  // namespace

Sheet NumberedSheet(const std::string& name, std::size_t width) {
  Sheet sheet{.name = name, .width = width};
  while (sheet.header.size() < width)
    sheet.header.push_back(std::to_string(sheet.header.size() + 1));
  return sheet;
}

void Sheet::AddNumber(double number) {
  if (numbers.size() == rows() * width) {
    // A vector doubles to grow, and a sparse file may be far smaller than its table.
    const std::size_t bytes =
        sizeof(double) * (numbers.size() + width) + sizeof(Word) * words.size();
    RequireMemory(3 * static_cast<double>(bytes), name);
    lines.push_back(rows() + 1);
  }
  numbers.push_back(number);
}

void Sheet::AddWord(std::string_view word) {
  AddNumber(kNan);
  words.push_back({rows() - 1, (numbers.size() - 1) % width, std::string(Trimmed(word))});
}

void Sheet::AddText(std::string_view text) {
  const std::optional<double> number = ParseNumber(Trimmed(text));
  number ? AddNumber(*number) : AddWord(text);
}

std::string NotANumber(const std::string& cell) {
  return cell.empty() ? "the cell is empty" : fmt::format("'{:.40}' is not a number", cell);
}

std::string Sheet::Locate(std::size_t row, std::size_t column) const {
  return fmt::format("{}, {} {}, column {}{}", name, lines.empty() ? "row" : "line",
                     lines.empty() ? row + 1 : lines[row], index_columns + column + 1,
                     header.empty() ? "" : " (" + header[column] + ")");
}

void Sheet::RefuseWord(const Word& word) const {
  Refuse("{}: {}", Locate(word.row, word.column), NotANumber(word.text));
}

Sheet ParseSheet(std::string_view text, const std::string& name, Words words,
                 std::span<const std::string> expected_names) {
  text = TextOf(text, name);
  const char separator = FindSeparator(text, words);
  SheetBuilder builder({.name = name, .separator = separator}, words, expected_names);
  if (!ForEachRecord(
          text, separator, [&](const Record& row) { builder.Add(row); }, words)) {
    Refuse("{} has a quotation mark that is never closed", name);
  }
  return std::move(builder).Finish();
}

}  // namespace replicurve
