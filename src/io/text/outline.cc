#include "io/text/outline.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <set>
#include <utility>

#include "base/numbers.h"
#include "io/text/numbers.h"
#include "io/text/sheet.h"

namespace replicurve {
namespace {

using Cells = std::span<const std::string>;

enum Spelling { kAsNumber, kAsAmount, kAsWord, kAsMissing };

Spelling SpellingOf(const std::string& cell) {
  if (IsNumber(cell)) return kAsNumber;
  if (IsMissing(cell) || IsMissingAmongNumbers(cell)) return kAsMissing;
  return IsAmount(cell) ? kAsAmount : kAsWord;
}

bool IsAbsent(const std::string& cell) { return !cell.empty() && IsMissing(cell); }

// pandas writes column numbers after its unnamed index.
bool NumbersColumns(Cells cells) {
  return cells.front().empty() &&
         std::ranges::all_of(cells.subspan(1), [next = 0](const std::string& cell) mutable {
           return cell == std::to_string(next++);
         });
}

bool CouldBeNames(Cells cells) {
  return (std::ranges::none_of(cells, IsNumber) && !std::ranges::all_of(cells, IsAbsent)) ||
         NumbersColumns(cells);
}

// A title may have numbers in it and a row of data may have none, so a line is judged by how it
// fits the columns below it.
class Outliner {
 public:
  explicit Outliner(std::span<const Line> lines) : lines_(lines) { Survey(0); }

  Outline Find(Cells expected_names) {
    std::optional<std::size_t> header = LineWith(expected_names);
    if (header && *header >= fullest_ && *header + 1 < lines_.size()) Survey(*header + 1);
    if (!header) header = NamesAboveNumbers();
    Outline outline{.width = width_, .has_numbers = has_numbers_};
    if (!header) {
      while (IsTitle(outline.data)) ++outline.data;
      if (!HeadsWords(outline.data)) return outline;
      header = outline.data;
    }
    outline.header = header;
    outline.data = *header + 1;
    while (outline.data + 1 < lines_.size() && HoldsUnits(outline.data)) ++outline.data;
    outline.unnamed_index = HasUnnamedIndex(At(*header).size(), lines_.subspan(outline.data));
    outline.width = At(*header).size() + (outline.unnamed_index ? 1 : 0);
    return outline;
  }

 private:
  [[nodiscard]] Cells At(std::size_t line) const { return lines_[line].cells; }

  // The first line with the most numbers is surely data, and so are those after it.
  void Survey(std::size_t first) {
    std::vector<std::vector<Spelling>> spellings(lines_.size());
    std::array<long, 3> most = {-1};
    for (std::size_t line = first; line < lines_.size(); ++line) {
      for (const std::string& cell : At(line)) spellings[line].push_back(SpellingOf(cell));
      const long numbers =
          NumbersColumns(At(line)) ? 0 : std::ranges::count(spellings[line], kAsNumber);
      const std::array<long, 3> fullness = {
          numbers, numbers > 0 ? 0 : std::ranges::count(spellings[line], kAsAmount),
          numbers > 0 ? 0 : std::ssize(At(line))};
      if (fullness > most) std::tie(most, fullest_) = std::pair(fullness, line);
    }
    has_numbers_ = most[0] > 0;
    std::vector<std::array<std::size_t, 4>> counts;
    for (const std::vector<Spelling>& row : std::span(spellings).subspan(fullest_)) {
      counts.resize(std::max(counts.size(), row.size()));
      for (std::size_t column = 0; column < row.size(); ++column) ++counts[column][row[column]];
    }
    width_ = At(fullest_).size();
    usual_.clear();
    for (auto& count : counts) {
      count[kAsMissing] = 0;
      const auto commonest = std::ranges::max_element(count);
      usual_.push_back(*commonest == 0 ? kAsWord
                                       : static_cast<Spelling>(commonest - count.begin()));
    }
    // Text at the end of a row may be left empty.
    while (width_ < usual_.size() && counts[width_][kAsWord] > 1) ++width_;
  }

  [[nodiscard]] bool HoldsFigures(std::size_t column) const {
    return column < usual_.size() && usual_[column] != kAsWord;
  }

  // Whether another line has the same cell. A copy of the whole line may be a second header.
  [[nodiscard]] bool Recurs(std::size_t line, std::size_t column) const {
    const Line& own = lines_[line];
    return std::ranges::any_of(lines_, [&](const Line& other) {
      return &other != &own && column < other.cells.size() &&
             other.cells[column] == own.cells[column] && (width_ == 1 || other.cells != own.cells);
    });
  }

  // Whether a cell is a word of its own above a column of figures, `shift` columns to the right.
  [[nodiscard]] bool StandsOut(std::size_t line, std::size_t column, std::size_t shift = 0) const {
    if (!HoldsFigures(column + shift)) return false;
    const Spelling spelling = SpellingOf(At(line)[column]);
    return spelling > usual_[column + shift] && spelling != kAsMissing && !Recurs(line, column);
  }

  [[nodiscard]] bool AnyStandsOut(std::size_t line, std::size_t shift = 0) const {
    for (std::size_t column = 0; column < At(line).size(); ++column) {
      if (StandsOut(line, column, shift)) return true;
    }
    return false;
  }

  [[nodiscard]] std::optional<std::size_t> LineWith(Cells names) const {
    std::optional<std::size_t> found;
    std::size_t longest = std::max<std::size_t>(width_ / 2, 1);
    const auto is_name = [names](const std::string& cell) {
      return std::ranges::any_of(names, [&cell](const std::string& name) {
        return name.size() == cell.size() && boost::iequals(name, cell) && !IsNumber(name);
      });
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
    for (std::size_t line = fullest_; line-- > 0;) {
      const Cells cells = At(line);
      if (!CouldBeNames(cells) || (cells.size() == 1 && width_ > 1) || FollowsRows(line)) continue;
      const bool shifted =
          cells.size() + 1 == width_ && (line == 0 || At(line - 1).size() < cells.size());
      if (NumbersColumns(cells) || AnyStandsOut(line) || (shifted && AnyStandsOut(line, 1)))
        return IsBelowNames(line) ? line - 1 : line;
    }
    return {};
  }

  // Two cells may as well be a key and its value above the table.
  [[nodiscard]] bool FollowsRows(std::size_t line) const {
    return width_ > 2 && line >= 2 &&
           std::ranges::all_of(lines_.subspan(line - 2, 2), [this](const Line& above) {
             return above.cells.size() == width_ && !CouldBeNames(above.cells);
           });
  }

  // Of two lines of words, the upper has the names if they are distinct, and longer than units.
  [[nodiscard]] bool IsBelowNames(std::size_t line) const {
    if (line == 0 || width_ < 3 || lines_[line - 1].number + 1 != lines_[line].number) return false;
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

  [[nodiscard]] bool IsTitle(std::size_t line) const {
    const Cells cells = At(line);
    return line < fullest_ && !IsMostlyNumbers(cells) &&
           (AnyStandsOut(line) || (2 * cells.size() <= width_ && !Recurs(line, 0)));
  }

  // Above columns of categories, a header has none of their values.
  [[nodiscard]] bool HeadsWords(std::size_t line) const {
    constexpr std::size_t kRowsOfAValue = 5;
    if (At(line).size() < width_ || !CouldBeNames(At(line))) return false;
    std::size_t categorical = 0;
    for (std::size_t column = 0; column < width_; ++column) {
      if (Recurs(line, column)) return false;
      std::set<std::string_view> values;
      for (const Line& row : lines_.subspan(line + 1))
        values.insert(column < row.cells.size() ? row.cells[column] : std::string_view());
      categorical += kRowsOfAValue * values.size() < lines_.size() - line ? 1 : 0;
    }
    return categorical >= 2 && lines_.size() > line + 1;
  }

  // Words where the figures belong, and no value of any column. The unit of a pure number is 1.
  [[nodiscard]] bool HoldsUnits(std::size_t line) const {
    bool has_unit = false;
    for (std::size_t column = 0; column < At(line).size(); ++column) {
      const std::string& cell = At(line)[column];
      const Spelling spelling = SpellingOf(cell);
      if (spelling == kAsMissing || cell == "1") continue;
      if (HoldsFigures(column) ? !StandsOut(line, column) : Recurs(line, column)) return false;
      has_unit = has_unit || (HoldsFigures(column) && spelling == kAsWord &&
                              cell.find_first_of("<>") == std::string::npos);
    }
    return has_unit && width_ > 1;
  }

  // R's write.table gives each row a name of its own, and no heading to those.
  static bool HasUnnamedIndex(std::size_t names, std::span<const Line> rows) {
    std::set<std::string_view> row_names;
    std::size_t longer = 0;
    for (const Line& row : rows) {
      const std::string& name = row.cells.front();
      if (!IsWhole(ParseNumber(name).value_or(0)) || !row_names.insert(name).second) return false;
      longer += row.cells.size() == names + 1 ? 1 : 0;
    }
    // One name above two numbers is rather a decimal comma.
    return 2 * longer > rows.size() && names > 1;
  }

  std::span<const Line> lines_;
  std::size_t fullest_ = 0;
  std::size_t width_ = 0;
  std::vector<Spelling> usual_;  // In each column.
  bool has_numbers_ = false;
};

}  // namespace

Outline OutlineOf(std::span<const Line> lines, Cells expected_names) {
  return Outliner(lines).Find(expected_names);
}

bool IsMostlyNumbers(Cells cells) {
  return !CouldBeNames(cells) &&
         2 * (std::ranges::count_if(cells, IsNumber) + std::ranges::count_if(cells, IsAbsent)) >=
             std::ssize(cells);
}

}  // namespace replicurve
