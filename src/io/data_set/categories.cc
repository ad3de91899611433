#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <map>
#include <variant>

#include "base/numbers.h"
#include "base/refuse.h"
#include "io/data_set/column_kinds.h"
#include "io/text/numbers.h"

namespace replicurve {
namespace {

// Whether the text starts with a digit, perhaps after signs, or has a month or a year in it.
bool IsFigureOrDate(const std::string& text) {
  constexpr std::string_view kMonths =
      " january february march april may june july august september october november december ";
  const std::size_t digit = text.find_first_of("0123456789");
  if (digit == std::string::npos) return false;
  if (std::ranges::none_of(text.substr(0, digit), boost::is_alpha()) || IsAmount(text)) return true;
  return std::ranges::any_of(WordsOf(text), [kMonths](const std::string& word) {
    const bool is_year = word.size() == 4 && (word.starts_with("19") || word.starts_with("20"));
    return is_year || (word.size() >= 3 && kMonths.find(' ' + word) != std::string_view::npos);
  });
}

}  // namespace

Categories::Categories(const Frame& frame, std::size_t column, std::span<const std::size_t> rows) {
  constexpr double kLargestExact = 0x1p53;
  std::map<std::variant<double, std::string>, std::size_t> places;
  std::vector<const std::size_t*> place_of_row;
  for (const std::size_t row : rows) {
    const std::string* word = frame.WordAt(row, column);
    const double number = frame.At(row, column);
    if (IsWhole(number) && std::abs(number) >= kLargestExact) {
      Refuse("{} that can be told from its neighbours; put a letter before such long ones",
             frame.Fault(row, column));
    }
    const bool is_number = std::isfinite(number);
    const std::size_t known = places.size();
    place_of_row.push_back(!is_number && frame.IsMissing(row, column) ? &places[""]
                           : word != nullptr                          ? &places[Lowercase(*word)]
                                                                      : &places[number]);
    numbers += is_number ? places.size() - known : 0;
    whole = whole && (!is_number || IsWhole(number));
  }
  for (auto& [value, place] : places) {
    place = names.size();
    const double* number = std::get_if<double>(&value);
    names.push_back(number != nullptr ? fmt::to_string(*number) : std::get<std::string>(value));
  }
  for (const std::size_t* place : place_of_row) codes.push_back(*place);
}

Categories SampledCategories(const Frame& frame, std::size_t column) {
  constexpr std::size_t kMostRows = 2000;
  const std::size_t count = std::min(frame.rows(), kMostRows);
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t row = i * frame.rows() / count;
    if (!frame.IsMissing(row, column)) rows.push_back(row);
  }
  return {frame, column, rows};
}

std::string WhyNoCategories(const Categories& values) {
  constexpr long kFew = 20;
  const long figures = std::ranges::count_if(values.names, IsFigureOrDate);
  if (figures > kFew && 2 * figures > std::ssize(values.names))
    return "holds many dates, times or amounts";
  if (std::ssize(values.names) > kFew && 2 * values.names.size() > values.codes.size())
    return "has another text in most rows";
  return {};
}

}  // namespace replicurve
