#include "io/data_set/frame.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>
#include <limits>
#include <utility>

#include "base/numbers.h"
#include "base/refuse.h"
#include "io/numeric_file.h"
#include "io/text/libsvm.h"
#include "io/text/numbers.h"

namespace replicurve {

namespace {

bool IsAmong(const std::string& word, std::span<const std::string> others) {
  return std::ranges::any_of(others, [&word](const std::string& other) {
    return word.size() == other.size() && boost::iequals(word, other);
  });
}

}  // namespace

Frame::Frame(const Input& input, const Hints& hints) {
  const std::string& name = input.name;
  std::variant<Array, Sheet, Bytes> file = ReadContents(input);
  if (auto* sheet = std::get_if<Sheet>(&file)) {
    TakeText(std::move(*sheet), hints);
  } else if (const auto* bytes = std::get_if<Bytes>(&file)) {
    const std::string_view text = TextOf(bytes->view, name);
    is_libsvm_ = IsLibsvm(text);
    TakeText(is_libsvm_ ? ParseLibsvm(text, name)
                        : ParseSheet(text, name, Words::kAllowed, hints.expected_names),
             hints);
  } else {
    numbers_ = std::get<Array>(std::move(file));
    text_.header = numbers_.column_names;
  }
  by_row_ = numbers_.Transposed();
  for (const std::string& mark : hints.missing_marks) {
    const std::optional<double> code = ParseNumber(mark);
    if (!code) continue;
    missing_codes_.push_back(*code);
    if (std::abs(*code) <= std::numeric_limits<float>::max())
      missing_codes_.push_back(static_cast<float>(*code));  // As single precision stores it.
  }
}

void Frame::TakeText(Sheet sheet, const Hints& hints) {
  static const std::vector<std::string> truth_values = {"false", "true"};
  std::erase_if(sheet.words, [&](const Sheet::Word& word) {
    double& number = sheet.numbers[word.row * sheet.width + word.column];
    if (IsAmong(word.text, hints.missing_marks)) return true;
    if (!IsAmong(word.text, truth_values)) return false;
    number = word.text.size() == truth_values[1].size() ? 1 : 0;
    return true;
  });
  amounts_ = ReadAmounts(sheet, hints.decimal_mark);
  numbers_ = ArrayOfRows(sheet.name, std::move(sheet.numbers), sheet.width);
  text_ = std::move(sheet);
  FindText();
  if (!text_.header.empty()) return;
  bool named = columns() > 2 && (StartsWithColumnNumbers() || StartsWithScale());
  for (std::size_t column = 0; column < columns(); ++column) {
    const std::string* word = WordAt(0, column);
    named = named || (word != nullptr && IsAmong(*word, hints.expected_names));
  }
  if (named) return TakeFirstRowAsHeader();
  if (!hints.expected_names.empty()) TakeCaptionAsHeader();
}

void Frame::FindText() {
  text_columns_.assign(columns(), {});
  for (const auto& [row, column, text] : text_.words) {
    if (row >= first_row_ && !replicurve::IsMissing(text) && !IsMissingAmongNumbers(text) &&
        std::isnan(At(row - first_row_, column)))
      ++text_columns_[column].words;
  }
  for (std::size_t column = 0; column < columns(); ++column) {
    if (text_columns_[column].words == 0) continue;
    text_columns_[column].numbers =
        std::ranges::count_if(ReadColumn(column), [](double x) { return std::isfinite(x); });
  }
}

// Rising whole numbers, such as wavelengths, above rows that are not whole.
bool Frame::StartsWithScale() const {
  if (rows() < 3) return false;
  std::vector<double> scale;
  std::size_t fractions = 0;
  for (std::size_t column = 0; column < columns(); ++column) {
    if (WordAt(0, column) != nullptr) continue;
    scale.push_back(At(0, column));
    fractions += IsWhole(At(1, column)) && IsWhole(At(2, column)) ? 0 : 1;
  }
  return scale.size() > 2 && fractions == scale.size() && std::ranges::all_of(scale, IsWhole) &&
         std::ranges::adjacent_find(scale, std::greater_equal()) == scale.end();
}

void DropColumnNumbers(Frame& inputs, Frame& labels) {
  const auto numbered = [](const Frame& frame) {
    return frame.text_.header.empty() && !frame.text_.lines.empty() &&
           frame.StartsWithColumnNumbers();
  };
  if (inputs.columns() < 2 || !numbered(inputs) || !numbered(labels) ||
      inputs.rows() != labels.rows())
    return;
  inputs.TakeFirstRowAsHeader();
  labels.TakeFirstRowAsHeader();
}

// numpy.savetxt writes its header as a comment.
void Frame::TakeCaptionAsHeader() {
  std::vector<std::string> names;
  const std::string caption =
      boost::trim_copy_if(boost::to_lower_copy(text_.caption), boost::is_any_of("#% \t"));
  boost::split(names, caption, [this](char c) { return c == text_.separator; });
  for (std::string& name : names) boost::trim(name);
  if (names.size() != columns())
    boost::split(names, caption, boost::is_any_of(",; \t"), boost::token_compress_on);
  if (!caption.empty() && names.size() == columns()) text_.header = std::move(names);
}

// pandas heads columns that have no names with their numbers.
bool Frame::StartsWithColumnNumbers() const {
  for (std::size_t column = 0; column < columns(); ++column) {
    if (At(0, column) != static_cast<double>(column)) return false;
  }
  return true;
}

void Frame::TakeFirstRowAsHeader() {
  for (std::size_t column = 0; column < columns(); ++column) {
    const std::string* word = WordAt(0, column);
    text_.header.push_back(word != nullptr ? boost::to_lower_copy(*word)
                                           : fmt::to_string(At(0, column)));
  }
  first_row_ = 1;
  FindText();
}

void Frame::ExpectRows(std::size_t count) {
  if (rows() == 1 && columns() == count && text_.words.empty()) {
    std::swap(numbers_, by_row_);
    text_ = {};
    text_columns_ = {};
    amounts_ = {};
  } else if (rows() == count + 1 && text_.header.empty() && !text_.lines.empty() &&
             (WordAt(0, columns() - 1) != nullptr || StartsWithColumnNumbers())) {
    TakeFirstRowAsHeader();
  }
}

std::optional<std::size_t> Frame::Find(const std::string& column) const {
  const std::string lower = boost::to_lower_copy(column);
  const auto named = std::ranges::find(text_.header, lower);
  if (std::count(named, text_.header.end(), lower) > 1)
    Refuse("{} has several columns named '{}'; give a position instead", name(), column);
  if (named != text_.header.end()) return named - text_.header.begin();
  // Positions count an index column too, as a spreadsheet shows them.
  const double position =
      ParseNumber(column).value_or(0) - static_cast<double>(text_.index_columns);
  if (!IsWhole(position) || position < 1 || position > static_cast<double>(columns())) return {};
  return static_cast<std::size_t>(position) - 1;
}

std::string Frame::NameOf(std::size_t column) const {
  const bool named = !text_.header.empty() && !text_.header[column].empty();
  return named ? text_.header[column] : std::to_string(text_.index_columns + column + 1);
}

std::string Frame::ListColumns() const {
  constexpr std::size_t kShownAtEachEnd = 8;
  if (text_.header.empty()) return fmt::format("no header, and columns 1 to {}", columns());
  std::vector<std::string> names = text_.header;
  if (names.size() > 2 * kShownAtEachEnd + 1)
    *names.erase(names.begin() + kShownAtEachEnd, names.end() - kShownAtEachEnd - 1) = "...";
  return fmt::format("the columns {}", fmt::join(names, ", "));
}

double Frame::Unmarked(double value, std::size_t column) const {
  return std::ranges::count(missing_codes_, value) > 0 && !IsTrusted(column) ? kNan : value;
}

void Frame::ReadRow(std::size_t row, std::span<double> values) const {
  by_row_.ReadColumn(first_row_ + row, 0, values);
  if (missing_codes_.empty()) return;
  for (std::size_t column = 0; column < values.size(); ++column)
    values[column] = Unmarked(values[column], column);
}

std::vector<double> Frame::ReadColumn(std::size_t column) const {
  std::vector<double> values(rows());
  numbers_.ReadColumn(column, first_row_, values);
  for (double& value : values) value = Unmarked(value, column);
  return values;
}

double Frame::At(std::size_t row, std::size_t column) const {
  double value = 0;
  numbers_.ReadColumn(column, first_row_ + row, {&value, 1});
  return Unmarked(value, column);
}

const std::string* Frame::WordAt(std::size_t row, std::size_t column) const {
  const auto place = [](const Sheet::Word& word) { return std::pair(word.row, word.column); };
  const std::pair wanted(first_row_ + row, column);
  const auto found = std::ranges::lower_bound(text_.words, wanted, {}, place);
  return found != text_.words.end() && place(*found) == wanted ? &found->text : nullptr;
}

bool Frame::IsMissing(std::size_t row, std::size_t column) const {
  const std::string* word = WordAt(row, column);
  if (word == nullptr || (!AmountsIn(column).unit.empty() && IsAmount(*word)))
    return !std::isfinite(At(row, column));
  return replicurve::IsMissing(*word) || (IsMissingAmongNumbers(*word) && !HasText(column));
}

std::string Frame::Locate(std::size_t row, std::size_t column) const {
  if (!text_.lines.empty()) return text_.Locate(first_row_ + row, column);
  return fmt::format("{}, row {}, column {}{}", name(), row + 1, column + 1,
                     header().empty() ? "" : " (" + header()[column] + ")");
}

std::string Frame::Fault(std::size_t row, std::size_t column) const {
  const std::string* word = WordAt(row, column);
  const double value = At(row, column);
  return fmt::format("{}: {}", Locate(row, column),
                     word != nullptr     ? NotANumber(*word)
                     : std::isnan(value) ? "the value is missing"
                                         : NotANumber(fmt::to_string(value)));
}

}  // namespace replicurve
