#include "io/text/records.h"

#include <csv.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "io/text/numbers.h"
#include "io/text/words.h"

namespace replicurve {
namespace {

// Collects the cells that libcsv finds, a line at a time.
struct Splitter {
  explicit Splitter(char separator) : by_blanks(separator == ' ') {
    csv_init(&parser, 0);
    csv_set_delim(&parser, separator);
  }
  ~Splitter() { csv_free(&parser); }
  Splitter(const Splitter&) = delete;
  Splitter& operator=(const Splitter&) = delete;

  void Feed(std::string_view line) {
    if (complete) record.cells.clear();
    complete = false;
    buffer.assign(line).push_back('\n');
    if (by_blanks) std::ranges::replace(buffer, '\t', ' ');
    csv_parse(&parser, buffer.data(), buffer.size(), EndCell, EndRecord, this);
  }

  static void EndCell(void* text, std::size_t size, void* splitter) {
    auto& self = *static_cast<Splitter*>(splitter);
    if (size == 0 && self.by_blanks) return;
    std::string& cell = self.record.cells.emplace_back(static_cast<const char*>(text), size);
    if (cell.starts_with(' ') || cell.ends_with(' ')) cell = std::string(Trimmed(cell));
  }

  static void EndRecord(int /*terminator*/, void* splitter) {
    auto& self = *static_cast<Splitter*>(splitter);
    while (!self.record.cells.empty() && self.record.cells.back().empty())
      self.record.cells.pop_back();
    self.complete = true;
  }

  bool by_blanks;
  csv_parser parser{};
  std::string buffer;
  Record record;
  bool complete = true;  // The record is not, if the line ends within quotes.
};

// A spreadsheet's error value is a cell, and skipping its row would lose data.
bool IsComment(std::string_view line) {
  constexpr std::array kErrorValues = {"#N/A",   "#DIV/0!", "#VALUE!", "#REF!",
                                       "#NAME?", "#NUM!",   "#NULL!"};
  return line.starts_with("% ") || line.starts_with("```") ||
         (line.starts_with('#') && std::ranges::none_of(kErrorValues, [line](const char* value) {
            return line.starts_with(value);
          }));
}

// A remark follows the last cell, which among words such as "Type # 1" must be a number. It
// may have separators in it once the `width` of the table is known.
std::string_view WithoutRemark(std::string_view line, char separator, std::size_t width,
                               Words words) {
  std::size_t sign = line.find(" # ");
  if (sign == std::string_view::npos || line.find('"') != std::string_view::npos) return line;
  if (separator != ' ') {
    std::size_t last_cell = 0;
    for (std::size_t cell = 1; cell != width || width == 1; ++cell) {
      const std::size_t end = line.find(separator, last_cell);
      if (end == std::string_view::npos) break;
      last_cell = end + 1;
    }
    sign = line.find(" # ", last_cell);
    if (sign == std::string_view::npos) return line;
  }
  const std::string_view before = line.substr(0, line.find_last_not_of(' ', sign) + 1);
  const std::string_view last = before.substr(before.find_last_of(separator) + 1);
  return words == Words::kRefused || IsNumber(Trimmed(last)) ? before : line;
}

// The share of the records that have the commonest number of cells, if that is more than one.
double Regularity(std::string_view text, char separator, Words words) {
  std::map<std::size_t, double> counts;
  double records = 0;
  double most = 0;
  const auto count = [&](const Record& record) {
    if (record.cells.empty()) return;
    ++records;
    if (record.cells.size() > 1) most = std::max(most, ++counts[record.cells.size()]);
  };
  ForEachRecord(text, separator, count, words);
  return most / std::max(records, 1.0);
}

// Numbers count for a separator. Other cells count against it, in the rows that it finds numbers
// in, so titles and headers are not counted. Among words alone, the commonest mark wins.
long Score(std::string_view text, char separator, Words words) {
  long numbers = 0;
  long others = 0;
  const auto count = [&](const Record& record) {
    const bool amounts = words == Words::kAllowed && record.cells.size() > 1 && separator != ' ';
    const long found = std::ranges::count_if(record.cells, [amounts](const std::string& cell) {
      return IsNumber(cell) || (amounts && IsAmount(cell));
    });
    numbers += found;
    if (found > 0) others += std::ssize(record.cells) - found;
  };
  ForEachRecord(text, separator, count, words);
  if (numbers > 0) return 2 * numbers - others;
  return std::numeric_limits<long>::min() +
         (separator == ' ' ? 0 : std::ranges::count(text, separator));
}

}  // namespace

std::string_view TakeLine(std::string_view& text) {
  const auto length = static_cast<std::size_t>(
      std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin());
  const std::string_view line = text.substr(0, length);
  text.remove_prefix(length);
  text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
  return line;
}

bool ForEachRecord(std::string_view text, char separator,
                   const std::function<void(const Record&)>& visit, Words words) {
  Splitter splitter(separator);
  std::size_t width = 0;  // Of the longest record so far.
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = TakeLine(text);
    if (splitter.complete) {
      const std::size_t start = line.find_first_not_of(" \t");
      if (start == std::string_view::npos) continue;
      const bool is_row = width > 1 && words == Words::kAllowed && separator != ' ' &&
                          !line.starts_with("# ") && line.find(separator) != std::string_view::npos;
      if (!is_row && IsComment(line.substr(start))) {
        visit({.line = number, .comment = line.substr(start)});
        continue;
      }
      line = WithoutRemark(line, separator, width, words);
    }
    splitter.Feed(line);
    if (!splitter.complete || splitter.record.cells.empty()) continue;
    width = std::max(width, splitter.record.cells.size());
    splitter.record.line = number;
    visit(splitter.record);
  }
  return splitter.complete;
}

char FindSeparator(std::string_view text, Words words) {
  constexpr std::string_view kSeparators = "\t;,| ";
  constexpr std::size_t kSampleBytes = 1 << 15;
  const std::string_view sample = text.substr(0, text.find('\n', kSampleBytes));
  std::vector<long> scores;
  for (const char separator : kSeparators) scores.push_back(Score(sample, separator, words));
  // Blanks also find the numbers within cells such as "1 to 3 years".
  if (std::ranges::max(scores) == scores.back()) {
    const double of_blanks = Regularity(sample, ' ', words);
    const auto is_better = [&](char separator) {
      const double regularity = Regularity(sample, separator, words);
      return regularity == 1 || (regularity >= 0.9 && of_blanks < 0.9);
    };
    if (of_blanks < 1 && std::ranges::any_of(kSeparators, is_better)) scores.pop_back();
  }
  return kSeparators[std::ranges::max_element(scores) - scores.begin()];
}

}  // namespace replicurve
