#include <algorithm>
#include <numeric>

#include "base/distinct.h"
#include "base/numbers.h"
#include "io/data_set/column_kinds.h"

namespace replicurve {
namespace {

// Fewer rows may rise, or fill a range, by chance.
constexpr std::size_t kFewestCounted = 8;

// What a name suggests. Examples, in order: "b", "rownames", "user_id", "index", "case", "year".
enum class Naming { kNeutral, kIndex, kId, kIdentifier, kSuggestive, kQuantity };

bool IsListed(const std::string& word, std::string_view list) {
  return list.find(' ' + word + ' ') != std::string_view::npos;
}

Naming NamingOf(const std::string& name, std::size_t column) {
  constexpr std::string_view kQuantities =
      " year years yr jahr date time t day days week weeks month months quarter hour hours minute "
      "minutes min second seconds sec period age trend step epoch cycle generation dose dosage "
      "concentration temperature temp pressure depth height altitude length distance dist size "
      "weight mass speed angle wavelength frequency price rank ranking score kg mg cm mm km ml ";
  constexpr std::string_view kUnitsOfStudy =
      " obs observation no nr num number case record serial seq sample subject patient "
      "participant respondent row line item unit entry run index idx key unnamed sno ";
  const std::vector<std::string> words = WordsOf(name);
  const std::string joined = std::accumulate(words.begin(), words.end(), std::string());
  const auto has_word_of = [&words](std::string_view list) {
    return std::ranges::any_of(words, [list](const auto& word) { return IsListed(word, list); });
  };
  if (IsListed(joined, " rownames rowname ") || joined.starts_with("unnamed0") ||
      (column == 0 && (name.empty() || name == "...1")))
    return Naming::kIndex;
  if (has_word_of(" id uuid ")) return Naming::kId;
  if (name.empty() || name == "#" || IsListed(joined, " index idx row rowid level0 "))
    return Naming::kIdentifier;
  if (has_word_of(kQuantities)) return Naming::kQuantity;
  // R calls a first column without a name X or V1. A word such as "lipid" also ends in "id".
  const bool made_up = column < 2 && IsListed(joined, " x x1 v1 n i ");
  return made_up || name.ends_with("id") || has_word_of(kUnitsOfStudy) ? Naming::kSuggestive
                                                                       : Naming::kNeutral;
}

// The statistics of a column of whole numbers that tell a counter from a measurement.
struct Numbering {
  explicit Numbering(std::vector<double> values) : count(static_cast<double>(values.size())) {
    rises = std::ranges::is_sorted(values);
    falls = std::ranges::is_sorted(values, std::greater());
    for (std::size_t i = 1; i < values.size(); ++i)
      unit_steps += values[i] == values[i - 1] + 1 ? 1 : 0;
    SortDistinct(values);
    distinct = static_cast<double>(values.size());
    least = values.front();
    span = values.back() - least + 1;
    for (const double value : values)
      spacing = std::gcd(spacing, static_cast<std::int64_t>(value - least));
  }

  // Independent draws from the span would have this many equal pairs, or more if it is unevenly
  // filled. So they are all distinct with a probability of exp(-ExpectedTies()) at most.
  [[nodiscard]] double ExpectedTies() const { return count * (count - 1) / (2 * span); }

  [[nodiscard]] bool CountsRows(double ties) const {
    return distinct == count && spacing == 1 && count >= kFewestCounted &&
           (ExpectedTies() > ties || (span == count && least <= 1 && (rises || falls)));
  }

  double count;
  double distinct = 0;
  double least = 0;
  double span = 0;
  double unit_steps = 0;
  std::int64_t spacing = 0;  // Of the coarsest grid that holds them, as doses 5, 10, 20 have.
  bool rises = false;
  bool falls = false;
};

// The first rows settle the matter for most columns.
bool StartsLikeACounter(const Frame& frame, std::size_t column) {
  constexpr std::size_t kFirstRows = 200;
  std::vector<double> seen;
  for (std::size_t row = 0; row < std::min(frame.rows(), kFirstRows); ++row) {
    const double value = frame.At(row, column);
    if (!IsWhole(value) || std::ranges::count(seen, value) > 0) return false;
    seen.push_back(value);
  }
  return true;
}

Counter KindOfNumbering(const Numbering& numbers, Naming naming, bool ends_in_id) {
  constexpr double kUnlikelyTies = 6;
  constexpr double kImpossibleTies = 10;
  const bool all_distinct = numbers.distinct == numbers.count;
  // A counter restarts where tables were joined, and repeats where rows were copied.
  const bool mostly_counts =
      numbers.count >= kFewestCounted && numbers.unit_steps >= 0.9 * numbers.count;
  // A column that follows the order of the rows may be the quantity that they were sorted by.
  const Counter in_doubt =
      all_distinct && numbers.count >= 2 * kFewestCounted && (numbers.rises || numbers.falls)
          ? Counter::kQuantity
          : Counter::kNone;
  switch (naming) {
    case Naming::kId:
      return 2 * numbers.distinct > numbers.count + 1 ? Counter::kByName : Counter::kSubjects;
    case Naming::kIdentifier:
      return all_distinct || mostly_counts ? Counter::kByName : Counter::kNone;
    case Naming::kSuggestive: {
      if (ends_in_id && all_distinct && numbers.span == numbers.count) return Counter::kByName;
      const bool filtered = numbers.rises && numbers.CountsRows(0);  // Rising, with whatever gaps.
      return filtered || mostly_counts || numbers.CountsRows(kUnlikelyTies) ? Counter::kByValues
                                                                            : in_doubt;
    }
    default: {
      if (!numbers.CountsRows(kImpossibleTies)) return in_doubt;
      const bool years = numbers.least >= 1500 && numbers.least + numbers.span <= 2100;
      return naming == Naming::kQuantity || years ? Counter::kQuantity : Counter::kByValues;
    }
  }
}

}  // namespace

Counter KindOfCounter(const Frame& frame, std::size_t column) {
  constexpr double kLargest = 0x1p61;
  if (frame.rows() == 0 || frame.is_array() || frame.is_libsvm() || !frame[column].unit.empty())
    return Counter::kNone;
  if (const double first = frame.At(0, column);
      column > 0 && std::isfinite(first) && !IsWhole(first))
    return Counter::kNone;
  const std::string name = frame.header().empty() ? "column" : frame.header()[column];
  const Naming naming = NamingOf(name, column);
  if (naming == Naming::kIndex) return Counter::kByName;
  if (frame[column].is_text) {
    if (naming != Naming::kId && naming != Naming::kIdentifier) return Counter::kNone;
    const Categories values = SampledCategories(frame, column);
    return values.names.size() == values.codes.size() ? Counter::kByName : Counter::kNone;
  }
  const bool named_so = naming != Naming::kNeutral && naming != Naming::kQuantity;
  if (!named_so && !StartsLikeACounter(frame, column)) return Counter::kNone;
  std::vector<double> values = frame.ReadColumn(column);
  if (named_so) std::erase_if(values, [](double value) { return std::isnan(value); });
  const auto could_count = [](double value) {
    return IsWhole(value) && std::abs(value) < kLargest;
  };
  if (2 * values.size() <= frame.rows() || !std::ranges::all_of(values, could_count))
    return Counter::kNone;
  const Numbering numbers(std::move(values));
  if (numbers.least < 0 && naming != Naming::kId && naming != Naming::kIdentifier)
    return Counter::kNone;
  return KindOfNumbering(numbers, naming, name.ends_with("id"));
}

}  // namespace replicurve
