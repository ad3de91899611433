#include <algorithm>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/refuse.h"
#include "io/formats/formats.h"
#include "io/text/numbers.h"

namespace replicurve {
namespace {

constexpr std::int64_t kQuery = -1;  // The index of qid.
constexpr std::int64_t kLargestIndex = 5'000'000;

struct Entry {
  std::size_t row = 0;
  std::int64_t index = 0;
  double value = 0;
};

std::optional<Entry> ParseEntry(std::string_view cell, std::size_t row) {
  const std::size_t colon = cell.find(':');
  if (colon == std::string_view::npos) return {};
  const std::optional<double> value = ParseNumber(cell.substr(colon + 1));
  if (!value) return {};
  if (cell.starts_with("qid:")) return Entry{row, kQuery, *value};
  const auto index = ParseIndex(cell.substr(0, colon));
  return index ? std::optional(Entry{row, *index, *value}) : std::nullopt;
}

using Fields = std::span<const std::string_view>;

// Visits the lines that have fields. A remark runs from # to the end of its line.
template <typename Visit>
void ForEachPoint(std::string_view text, const Visit& visit) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  std::vector<std::string_view> fields;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = TakeLine(text);
    line = line.substr(0, line.starts_with("% ") ? 0 : line.find('#'));
    fields.clear();
    for (const char* end = line.begin(); end != line.end();) {
      const char* start = std::find_if_not(end, line.end(), is_blank);
      end = std::find_if(start, line.end(), is_blank);
      if (start != end) fields.emplace_back(start, end);
    }
    if (!fields.empty()) visit(number, Fields(fields));
  }
}

}  // namespace

bool IsLibsvm(std::string_view text) {
  constexpr std::size_t kSampleBytes = 1 << 12;
  long with_pairs = 0;
  long others = 0;
  ForEachPoint(text.substr(0, text.find('\n', kSampleBytes)), [&](std::size_t, Fields fields) {
    if (fields.size() < 2) return;
    // A delimited row that ends in a time, such as "7,2020-01-31 12:30", is no list of labels.
    const bool delimited = fields[0].find_first_of(",;|") != std::string_view::npos &&
                           fields[0].find_first_not_of("0123456789,") != std::string_view::npos;
    const bool pairs = !delimited && ParseEntry(fields[1], 0) && ParseEntry(fields.back(), 0);
    ++(pairs ? with_pairs : others);
  });
  return with_pairs > others;
}

Sheet ParseLibsvm(std::string_view text, const std::string& name) {
  Sheet sheet{.name = name, .header = {"label"}};
  std::vector<double> labels;
  std::vector<Entry> entries;
  std::int64_t first = 1;
  std::int64_t last = 0;
  bool queries = false;
  ForEachPoint(text, [&](std::size_t line, Fields fields) {
    const std::string label(fields.front());
    if (label.find_first_of(":,") != std::string::npos)
      Refuse("{}, line {}: a LIBSVM row starts with one label, not '{}'", name, line, label);
    const std::optional<double> number = ParseNumber(label);
    if (!number) sheet.words.push_back({sheet.rows(), 0, label});
    labels.push_back(number.value_or(kNan));
    for (const std::string_view cell : fields.subspan(1)) {
      const std::optional<Entry> entry = ParseEntry(cell, sheet.rows());
      if (!entry) Refuse("{}, line {}: '{:.40}' is not index:value", name, line, cell);
      if (entry->index > kLargestIndex)
        Refuse("{}, line {}: an index may be at most {}", name, line, kLargestIndex);
      entries.push_back(*entry);
      queries = queries || entry->index == kQuery;
      if (entry->index == 0) first = 0;
      last = std::max(last, entry->index);
    }
    sheet.lines.push_back(line);
  });

  if (queries) sheet.header.emplace_back("qid");
  const auto leading = std::ssize(sheet.header);
  sheet.width = leading + last + 1 - first;
  RequireMemory(static_cast<double>(sheet.width) *
                    static_cast<double>(sizeof(double) * sheet.rows() + sizeof(std::string)),
                fmt::format("{}, with {} rows and indices up to {},", name, sheet.rows(), last));
  for (std::int64_t index = first; index <= last; ++index)
    sheet.header.push_back(std::to_string(index));
  sheet.numbers.resize(sheet.rows() * sheet.width);
  for (std::size_t row = 0; row < sheet.rows(); ++row) sheet.at(row, 0) = labels[row];
  for (const auto& [row, index, value] : entries)
    sheet.at(row, index == kQuery ? 1 : leading + index - first) = value;
  return sheet;
}

}  // namespace replicurve
