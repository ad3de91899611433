#include "io/text/layout.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/numbers.h"
#include "io/text/numbers.h"
#include "io/text/words.h"

namespace replicurve {
namespace {

using Cells = std::span<const std::string>;

enum CellKind { kNumberCell, kAmountCell, kWordCell, kMissingCell };

CellKind KindOfCell(const std::string& cell) {
  if (IsNumber(cell)) return kNumberCell;
  if (IsMissingAmongNumbers(cell)) return kMissingCell;
  return IsAmount(cell) ? kAmountCell : kWordCell;
}

bool IsMissingMark(const std::string& cell) { return !cell.empty() && IsMissing(cell); }

// Whether the cells are pandas' header of an unnamed index and the column numbers.
bool AreColumnNumbers(Cells cells) {
  return cells.front().empty() &&
         std::ranges::all_of(cells.subspan(1), [next = 0](const std::string& cell) mutable {
           return cell == std::to_string(next++);
         });
}

bool CouldBeNames(Cells cells) {
  return (std::ranges::none_of(cells, IsNumber) && !std::ranges::all_of(cells, IsMissingMark)) ||
         AreColumnNumbers(cells);
}

// A title may have numbers in it and a row of data may have none, so a line is judged by how it
// fits the columns below it.
class LayoutFinder {
 public:
  explicit LayoutFinder(std::span<const Record> lines) : lines_(lines) { FindColumnKinds(0); }

  TableLayout Find(Cells expected_names) {
    std::optional<std::size_t> header = LineWith(expected_names);
    if (header && *header >= sure_row_ && *header + 1 < lines_.size()) FindColumnKinds(*header + 1);
    if (!header) header = NamesAboveNumbers();
    TableLayout layout{.width = width_, .has_numbers = has_numbers_};
    if (!header) {
      while (IsTitle(layout.data)) ++layout.data;
      if (!IsHeaderOfWords(layout.data)) return layout;
      header = layout.data;
    }
    layout.header = header;
    layout.data = *header + 1;
    while (layout.data + 1 < lines_.size() && HoldsUnits(layout.data)) ++layout.data;
    layout.width = At(*header).size();
    if (HasUnnamedIndex(layout.width, lines_.subspan(layout.data))) ++layout.width;
    return layout;
  }

 private:
  [[nodiscard]] Cells At(std::size_t line) const { return lines_[line].cells; }

  // The first line with the most numbers is surely data, and so are those after it.
  void FindColumnKinds(std::size_t first) {
    std::vector<std::vector<CellKind>> kinds(lines_.size());
    std::array<long, 3> most = {-1};
    for (std::size_t line = first; line < lines_.size(); ++line) {
      for (const std::string& cell : At(line)) kinds[line].push_back(KindOfCell(cell));
      const long numbers =
          AreColumnNumbers(At(line)) ? 0 : std::ranges::count(kinds[line], kNumberCell);
      const std::array<long, 3> fullness = {
          numbers, numbers > 0 ? 0 : std::ranges::count(kinds[line], kAmountCell),
          numbers > 0 ? 0 : std::ssize(At(line))};
      if (fullness > most) std::tie(most, sure_row_) = std::pair(fullness, line);
    }
    has_numbers_ = most[0] > 0;
    std::vector<std::array<std::size_t, 4>> counts;
    for (const std::vector<CellKind>& row : std::span(kinds).subspan(sure_row_)) {
      counts.resize(std::max(counts.size(), row.size()));
      for (std::size_t column = 0; column < row.size(); ++column) ++counts[column][row[column]];
    }
    width_ = At(sure_row_).size();
    usual_kinds_.clear();
    for (auto& count : counts) {
      count[kMissingCell] = 0;
      const auto commonest = std::ranges::max_element(count);
      usual_kinds_.push_back(*commonest == 0 ? kWordCell
                                             : static_cast<CellKind>(commonest - count.begin()));
    }
    // Text at the end of a row may be left empty.
    while (width_ < usual_kinds_.size() && counts[width_][kWordCell] > 1) ++width_;
  }

  [[nodiscard]] bool IsNumeric(std::size_t column) const {
    return column < usual_kinds_.size() && usual_kinds_[column] != kWordCell;
  }

  // Whether another line has the same cell. A copy of the whole line may be a second header.
  [[nodiscard]] bool Recurs(std::size_t line, std::size_t column) const {
    const Record& own = lines_[line];
    return std::ranges::any_of(lines_, [&](const Record& other) {
      return &other != &own && column < other.cells.size() &&
             other.cells[column] == own.cells[column] && (width_ == 1 || other.cells != own.cells);
    });
  }

  // Whether a cell is a unique word above a column of numbers, which lies `shift` to the right.
  [[nodiscard]] bool NamesNumbers(std::size_t line, std::size_t column,
                                  std::size_t shift = 0) const {
    if (!IsNumeric(column + shift)) return false;
    const CellKind kind = KindOfCell(At(line)[column]);
    return kind > usual_kinds_[column + shift] && kind != kMissingCell && !Recurs(line, column);
  }

  [[nodiscard]] bool NamesAnyNumbers(std::size_t line, std::size_t shift = 0) const {
    for (std::size_t column = 0; column < At(line).size(); ++column) {
      if (NamesNumbers(line, column, shift)) return true;
    }
    return false;
  }

  // The longest line that has one of the names, if it fills more than half of the columns.
  [[nodiscard]] std::optional<std::size_t> LineWith(Cells names) const {
    std::optional<std::size_t> found;
    std::size_t longest = std::max<std::size_t>(width_ / 2, 1);
    const auto is_name = [names](const std::string& cell) {
      return IsAmong(cell, names) && !IsNumber(cell);
    };
    for (std::size_t line = 0; line < lines_.size() && longest < width_; ++line) {
      if (At(line).size() <= longest) continue;
      const auto cell = std::ranges::find_if(At(line), is_name);
      if (cell == At(line).end() || (line > 0 && Recurs(line, cell - At(line).begin()))) continue;
      found = line;
      longest = At(line).size();
    }
    return found;
  }

  [[nodiscard]] std::optional<std::size_t> NamesAboveNumbers() const {
    for (std::size_t line = sure_row_; line-- > 0;) {
      const Cells cells = At(line);
      if (!CouldBeNames(cells) || (cells.size() == 1 && width_ > 1) || FollowsRows(line)) continue;
      const bool shifted =
          cells.size() + 1 == width_ && (line == 0 || At(line - 1).size() < cells.size());
      if (AreColumnNumbers(cells) || NamesAnyNumbers(line) || (shifted && NamesAnyNumbers(line, 1)))
        return IsBelowNames(line) ? line - 1 : line;
    }
    return {};
  }

  // Whether two rows of data precede the line. Rows of two cells do not count, since they may be
  // keys and values above the table.
  [[nodiscard]] bool FollowsRows(std::size_t line) const {
    return width_ > 2 && line >= 2 &&
           std::ranges::all_of(lines_.subspan(line - 2, 2), [this](const Record& above) {
             return above.cells.size() == width_ && !CouldBeNames(above.cells);
           });
  }

  // Of two lines of words, the upper has the names if they are distinct, and longer than units.
  [[nodiscard]] bool IsBelowNames(std::size_t line) const {
    if (line == 0 || width_ < 3 || lines_[line - 1].line + 1 != lines_[line].line) return false;
    const Cells above = At(line - 1);
    const auto letters = [](Cells cells) {
      std::size_t sum = 0;
      for (const std::string& cell : cells) sum += cell.size();
      return sum;
    };
    const auto distinct = [](Cells cells) { return std::set(cells.begin(), cells.end()).size(); };
    return CouldBeNames(above) && above.size() == width_ && distinct(above) == width_ &&
           (distinct(At(line)) < width_ || letters(At(line)) < letters(above));
  }

  // A title has words above numbers, or is much shorter than the rows.
  [[nodiscard]] bool IsTitle(std::size_t line) const {
    const Cells cells = At(line);
    return line < sure_row_ && !IsMostlyNumbers(cells) &&
           (NamesAnyNumbers(line) || (2 * cells.size() <= width_ && !Recurs(line, 0)));
  }

  // Above columns of categories, a header has none of their values.
  [[nodiscard]] bool IsHeaderOfWords(std::size_t line) const {
    constexpr std::size_t kRowsOfAValue = 5;
    if (At(line).size() < width_ || !CouldBeNames(At(line))) return false;
    std::size_t categorical = 0;
    for (std::size_t column = 0; column < width_; ++column) {
      if (Recurs(line, column)) return false;
      std::set<std::string_view> values;
      for (const Record& row : lines_.subspan(line + 1))
        values.insert(column < row.cells.size() ? row.cells[column] : std::string_view());
      categorical += kRowsOfAValue * values.size() < lines_.size() - line ? 1 : 0;
    }
    return categorical >= 2 && lines_.size() > line + 1;
  }

  // A row of units has words where the numbers belong, and no value that a column has elsewhere.
  // The unit of a pure number is written 1 or -.
  [[nodiscard]] bool HoldsUnits(std::size_t line) const {
    bool has_unit =
        std::ranges::count(At(line), "-") == std::ssize(At(line)) && At(line).size() >= width_;
    for (std::size_t column = 0; column < At(line).size(); ++column) {
      const std::string& cell = At(line)[column];
      const CellKind kind = KindOfCell(cell);
      if (kind == kMissingCell || cell == "1") continue;
      if (IsNumeric(column) ? !NamesNumbers(line, column) : Recurs(line, column)) return false;
      has_unit = has_unit || (IsNumeric(column) && kind == kWordCell &&
                              cell.find_first_of("<>") == std::string::npos);
    }
    return has_unit && width_ > 1;
  }

  // R's write.table gives each row a name of its own, and no heading to those.
  static bool HasUnnamedIndex(std::size_t names, std::span<const Record> rows) {
    std::set<std::string_view> row_names;
    std::size_t longer = 0;
    for (const Record& row : rows) {
      const std::string& name = row.cells.front();
      if (!IsWhole(ParseNumber(name).value_or(0)) || !row_names.insert(name).second) return false;
      longer += row.cells.size() == names + 1 ? 1 : 0;
    }
    // One name above two numbers is rather a decimal comma.
    return 2 * longer > rows.size() && names > 1;
  }

  std::span<const Record> lines_;
  std::size_t sure_row_ = 0;  // The first line that is surely data.
  std::size_t width_ = 0;
  std::vector<CellKind> usual_kinds_;  // In each column.
  bool has_numbers_ = false;
};

}  // namespace

TableLayout FindLayout(std::span<const Record> records, Cells expected_names) {
  return LayoutFinder(records).Find(expected_names);
}

bool IsMostlyNumbers(Cells cells) {
  return !CouldBeNames(cells) && 2 * (std::ranges::count_if(cells, IsNumber) +
                                      std::ranges::count_if(cells, IsMissingMark)) >=
                                     std::ssize(cells);
}

}  // namespace replicurve
