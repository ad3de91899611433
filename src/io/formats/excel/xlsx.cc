// A worksheet lists its filled cells, as in <row r="3"><c r="B3" t="s"><v>7</v></c></row>.

#include <algorithm>
#include <optional>
#include <utility>

#include "base/memory.h"
#include "base/refuse.h"
#include "io/formats/dates.h"
#include "io/formats/excel/workbook.h"
#include "io/text/numbers.h"

namespace replicurve {
namespace {

constexpr std::size_t kMostSheetRows = 1 << 20;  // Excel's own limits.
constexpr std::size_t kMostSheetColumns = 1 << 14;

// The column of a reference such as "AB3", from 1.
std::size_t ColumnIn(std::string_view reference) {
  std::size_t column = 0;
  for (const char letter : reference.substr(0, 4)) {
    if (letter < 'A' || letter > 'Z') break;
    column = 26 * column + (letter - 'A' + 1);
  }
  return column;
}

// On one line, so that the lines of the text remain the rows of the sheet.
std::string QuotedCell(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"') quoted += letter;
    quoted += letter == '\n' || letter == '\r' ? ' ' : letter;
  }
  return quoted + '"';
}

class Worksheet {
 public:
  Worksheet(const ZipArchive& archive, const Workbook& workbook, const Workbook::Tab& tab,
            const std::string& path)
      : workbook_(workbook), name_(path + ":" + tab.name) {
    VisitXml(archive.Read(tab.entry).view, name_,
             {[this](const XmlTag& tag) { Open(tag); },
              [this](std::string_view name, const std::string& text) { Close(name, text); }});
  }

  // An empty sheet has none, nor has one with only a column of notes.
  [[nodiscard]] bool has_table() const { return has_table_; }

  // In place of a formula's value, openpyxl writes nothing and XlsxWriter writes 0.
  [[nodiscard]] Bytes Text() && {
    if (!valueless_formula_.empty()) RefuseFormula(valueless_formula_);
    if (!zero_formula_.empty() && workbook_.awaits_calculation && !has_result_)
      RefuseFormula(zero_formula_);
    return OwnBytes(std::move(text_));
  }

 private:
  struct Cell {
    std::string type;
    std::size_t style = 0;
    std::string value;
    bool has_formula = false;
  };

  // A row or a cell that does not give its place follows the one before.
  void Open(const XmlTag& tag) {
    if (tag.name == "row") {
      row_ = tag["r"].empty() ? row_ + 1 : IndexIn(tag["r"]);
      column_ = 0;
    } else if (tag.name == "c") {
      cell_ = {std::string(tag["t"]), IndexIn(tag["s"])};
      column_ = tag["r"].empty() ? column_ + 1 : ColumnIn(tag["r"]);
    } else {
      inline_string_.Open(tag);
    }
  }

  void Close(std::string_view name, const std::string& text) {
    inline_string_.Close(name, text);
    if (name == "v") cell_.value = text;
    if (name == "is") cell_.value = inline_string_.Take();
    if (name == "f") cell_.has_formula = true;
    if (name != "c") return;
    if (cell_.has_formula) NoteFormula();
    if (!cell_.value.empty()) Write(CellText());
  }

  void NoteFormula() {
    const auto note = [this](std::string& first) {
      if (first.empty()) first = fmt::format("line {}, column {}", row_, column_);
    };
    if (cell_.value.empty() && cell_.type != "str") return note(valueless_formula_);
    if (cell_.value == "0") return note(zero_formula_);
    has_result_ = true;
  }

  [[noreturn]] void RefuseFormula(const std::string& place) const {
    Refuse(
        "{}, {}: the formula has not been calculated; open the file in a spreadsheet, "
        "recalculate it and save it",
        name_, place);
  }

  std::string CellText() {
    if (cell_.type == "b") return cell_.value == "0" || cell_.value == "false" ? "FALSE" : "TRUE";
    if (cell_.type == "s") {
      const std::size_t index = IndexIn(cell_.value);
      if (index >= workbook_.shared_strings.size()) Damaged();
      return QuotedCell(workbook_.shared_strings[index]);
    }
    if (!cell_.type.empty() && cell_.type != "n") return QuotedCell(cell_.value);
    const std::optional<double> number = ParseNumber(cell_.value);
    if (!number) Damaged();
    has_table_ = true;
    using enum Workbook::Style;
    const auto style =
        cell_.style < workbook_.styles.size() ? workbook_.styles[cell_.style] : kNumber;
    if (style == kNumber) return cell_.value;
    const double seconds = *number * kSecondsInDay;
    return QuotedCell(style == kDate ? DateText(workbook_.epoch, seconds) : TimeText(seconds));
  }

  void Write(const std::string& cell) {
    if (std::pair(row_, column_) <= last_ || row_ == 0 || row_ > kMostSheetRows || column_ == 0 ||
        column_ > kMostSheetColumns)
      Damaged();
    const bool same_row = row_ == last_.first;
    has_table_ = has_table_ || (same_row && last_.second > 0);
    RequireMemory(3 * static_cast<double>(text_.size()), name_);  // A string doubles to grow.
    text_.append(row_ - last_.first, '\n');
    text_.append(column_ - (same_row ? std::max<std::size_t>(last_.second, 1) : 1), ',');
    text_ += cell;
    last_ = {row_, column_};
  }

  [[noreturn]] void Damaged() const {
    Refuse("{} is damaged at line {}, column {}", name_, row_, column_);
  }

  const Workbook& workbook_;
  std::string name_;
  std::size_t row_ = 0;  // From 1, as is the column.
  std::size_t column_ = 0;
  Cell cell_;
  RichText inline_string_;

  std::string text_;
  std::pair<std::size_t, std::size_t> last_ = {1, 0};  // The place of the last cell in it.
  bool has_table_ = false;

  std::string valueless_formula_;  // The place of the first one.
  std::string zero_formula_;
  bool has_result_ = false;
};

}  // namespace

Bytes ReadWorkbook(const ZipArchive& archive, const StoredFile& file) {
  const Workbook workbook(archive, file.path);
  std::vector<std::string> names;
  for (const Workbook::Tab& tab : workbook.tabs) {
    names.push_back(tab.name);
    if (file.member.empty() ? workbook.tabs.size() == 1
                            : Lowercase(tab.name) == Lowercase(file.member))
      return Worksheet(archive, workbook, tab, file.path).Text();
  }
  if (!file.member.empty()) file.RefuseMember(names);

  std::optional<Worksheet> only_table;
  for (const Workbook::Tab& tab : workbook.tabs) {
    if (tab.hidden) continue;
    Worksheet sheet(archive, workbook, tab, file.path);
    if (!sheet.has_table()) continue;
    if (only_table) file.RefuseMember(names);
    only_table.emplace(std::move(sheet));
  }
  if (!only_table) file.RefuseMember(names);
  return std::move(*only_table).Text();
}

}  // namespace replicurve
