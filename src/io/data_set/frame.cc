#include "io/data_set/frame.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <limits>

#include "base/numbers.h"
#include "base/refuse.h"
#include "io/formats/formats.h"
#include "io/text/numbers.h"

namespace replicurve {
namespace {

// A row that has one of these is the header.
std::vector<std::string> ExpectedNames(const DataFiles& options) {
  std::vector<std::string> names = options.label_columns;
  if (!options.group_column.empty()) names.push_back(options.group_column);
  names.insert(names.end(), options.ignored_columns.begin(), options.ignored_columns.end());
  return names;
}

// Whether rising whole numbers, such as wavelengths, stand above rows that are not whole.
bool StartsWithScale(const Frame& frame) {
  if (frame.rows() < 3) return false;
  std::vector<double> scale;
  for (std::size_t column = 0; column < frame.columns(); ++column) {
    if (frame.WordAt(0, column) != nullptr) continue;
    if (IsWhole(frame.At(1, column)) && IsWhole(frame.At(2, column))) return false;
    scale.push_back(frame.At(0, column));
  }
  return scale.size() > 2 && std::ranges::all_of(scale, IsWhole) &&
         std::ranges::adjacent_find(scale, std::greater_equal()) == scale.end();
}

// numpy.savetxt writes its header as a comment.
void TakeCaptionAsHeader(Sheet& sheet) {
  std::vector<std::string> names;
  const std::string caption =
      boost::trim_copy_if(Lowercase(sheet.caption), boost::is_any_of("#% \t"));
  boost::split(names, caption, [&sheet](char c) { return c == sheet.separator; });
  for (std::string& name : names) boost::trim(name);
  if (names.size() != sheet.width)
    boost::split(names, caption, boost::is_any_of(",; \t"), boost::token_compress_on);
  if (!caption.empty() && names.size() == sheet.width) sheet.header = std::move(names);
}

}  // namespace

Frame::Frame(const Input& input, const DataFiles& options) {
  Contents file = ReadContents(input);
  if (auto* sheet = std::get_if<Sheet>(&file)) {
    TakeTable(std::move(*sheet), options);
  } else if (const auto* bytes = std::get_if<Bytes>(&file)) {
    const std::string_view text = TextOf(bytes->view, input.name);
    is_libsvm_ = IsLibsvm(text);
    TakeTable(is_libsvm_ ? ParseLibsvm(text, input.name)
                         : ParseSheet(text, input.name, Words::kAllowed, ExpectedNames(options)),
              options);
  } else {
    numbers_ = std::get<Array>(std::move(file));
    table_ = {name(), numbers_.column_names};
    columns_.resize(columns());
  }
  for (const std::string& mark : options.missing_marks) {
    const std::optional<double> code = ParseNumber(mark);
    if (!code) continue;
    missing_codes_.push_back(*code);
    if (std::abs(*code) <= std::numeric_limits<float>::max())
      missing_codes_.push_back(static_cast<float>(*code));  // As single precision stores it.
  }
}

void Frame::TakeTable(Sheet sheet, const DataFiles& options) {
  std::erase_if(sheet.words, [&](const Sheet::Word& word) {
    if (IsAmong(word.text, options.missing_marks)) return true;
    if (!IsAmong(word.text, {"false", "true"})) return false;
    sheet.at(word.row, word.column) = LowercaseLetter(word.text[0]) == 't' ? 1 : 0;
    return true;
  });
  columns_.resize(sheet.width);
  ReadAmounts(sheet, options.decimal_mark, columns_);
  numbers_ = ArrayOfRows(sheet.name, std::move(sheet.numbers), sheet.width);
  table_ = std::move(sheet);
  CountWords();
  if (!header().empty()) return;
  const std::vector<std::string> expected = ExpectedNames(options);
  const auto heads_a_column = [&](const Sheet::Word& word) {
    return word.row == 0 && IsAmong(word.text, expected);
  };
  if (std::ranges::any_of(table_.words, heads_a_column) ||
      (columns() > 2 && (numbers_.StartsWithColumnNumbers() || StartsWithScale(*this))))
    return TakeFirstRowAsHeader();
  if (!expected.empty()) TakeCaptionAsHeader(table_);
}

void Frame::CountWords() {
  for (ColumnInfo& column : columns_) column.words = 0;
  for (const auto& [row, column, text] : table_.words) {
    if (!IsMissingAmongNumbers(text) && std::isnan(At(row, column))) ++columns_[column].words;
  }
  const auto is_number = [](double x) { return std::isfinite(x); };
  for (std::size_t column = 0; column < columns(); ++column) {
    const std::size_t words = columns_[column].words;
    columns_[column].is_text =
        words > 0 && std::cmp_greater(words, std::ranges::count_if(ReadColumn(column), is_number));
  }
}

void Frame::TakeFirstRowAsHeader() {
  for (std::size_t column = 0; column < columns(); ++column) {
    const std::string* word = WordAt(0, column);
    table_.header.push_back(word != nullptr ? Lowercase(*word)
                                            : fmt::to_string(numbers_.At(0, column)));
  }
  numbers_.DropFirstRow();
  table_.lines.erase(table_.lines.begin());
  std::erase_if(table_.words, [](const Sheet::Word& word) { return word.row == 0; });
  for (Sheet::Word& word : table_.words) --word.row;
  CountWords();
}

void Frame::ExpectRows(std::size_t count) {
  if (rows() == 1 && columns() == count && table_.words.empty()) {
    numbers_ = numbers_.Transposed();
    table_ = {name()};
    columns_.assign(1, {});
  } else if (rows() == count + 1 && lacks_header() &&
             (WordAt(0, columns() - 1) != nullptr || numbers_.StartsWithColumnNumbers())) {
    TakeFirstRowAsHeader();
  }
}

void MatchRows(Frame& inputs, Frame& labels) {
  const auto numbered = [](const Frame& frame) {
    return frame.lacks_header() && frame.numbers_.StartsWithColumnNumbers();
  };
  if (inputs.columns() > 1 && numbered(inputs) && numbered(labels) &&
      inputs.rows() == labels.rows()) {
    inputs.TakeFirstRowAsHeader();
    labels.TakeFirstRowAsHeader();
  }
  labels.ExpectRows(inputs.rows());
  inputs.ExpectRows(labels.rows());
  if (labels.rows() != inputs.rows())
    Refuse("{} has {} rows, but {} has {}", inputs.name(), inputs.rows(), labels.name(),
           labels.rows());
  std::vector<std::string> of_inputs = inputs.table_.row_names;
  std::vector<std::string> of_labels = labels.table_.row_names;
  if (of_inputs == of_labels) return;
  std::ranges::sort(of_inputs);
  std::ranges::sort(of_labels);
  if (of_inputs == of_labels)
    Refuse("{} and {} name the rows in different orders", inputs.name(), labels.name());
}

Places Frame::Having(Role role) const {
  Places found;
  for (std::size_t column = 0; column < columns(); ++column) {
    if (columns_[column].role == role) found.push_back(column);
  }
  return found;
}

std::optional<std::size_t> Frame::Find(const std::string& column) const {
  const std::string lower = Lowercase(column);
  const auto named = std::ranges::find(header(), lower);
  if (std::count(named, header().end(), lower) > 1)
    Refuse("{} has several columns named '{}'; give a position instead", name(), column);
  if (named != header().end()) return named - header().begin();
  // Positions count an index column too, as a spreadsheet shows them.
  const double position =
      ParseNumber(column).value_or(0) - static_cast<double>(table_.index_columns);
  if (!IsWhole(position) || position < 1 || position > static_cast<double>(columns())) return {};
  return static_cast<std::size_t>(position) - 1;
}

std::string Frame::NameOf(std::size_t column) const {
  const bool named = !header().empty() && !header()[column].empty();
  return named ? header()[column] : std::to_string(table_.index_columns + column + 1);
}

std::string Frame::ListColumns() const {
  constexpr std::size_t kShownAtEachEnd = 8;
  if (header().empty()) return fmt::format("no header, and columns 1 to {}", columns());
  std::vector<std::string> names = header();
  if (names.size() > 2 * kShownAtEachEnd + 1)
    *names.erase(names.begin() + kShownAtEachEnd, names.end() - kShownAtEachEnd - 1) = "...";
  return fmt::format("the columns {}", fmt::join(names, ", "));
}

double Frame::NanIfMissing(double value, std::size_t column) const {
  return std::ranges::count(missing_codes_, value) > 0 && !columns_[column].as_is ? kNan : value;
}

void Frame::ReadRow(std::size_t row, std::span<double> values) const {
  numbers_.ReadRow(row, values);
  if (missing_codes_.empty()) return;
  for (std::size_t column = 0; column < values.size(); ++column)
    values[column] = NanIfMissing(values[column], column);
}

std::vector<double> Frame::ReadColumn(std::size_t column) const {
  std::vector<double> values(rows());
  numbers_.ReadColumn(column, 0, values);
  for (double& value : values) value = NanIfMissing(value, column);
  return values;
}

const std::string* Frame::WordAt(std::size_t row, std::size_t column) const {
  const std::pair place(row, column);
  const auto found = std::ranges::lower_bound(table_.words, place, {}, PlaceOf);
  return found != table_.words.end() && PlaceOf(*found) == place ? &found->text : nullptr;
}

bool Frame::IsMissing(std::size_t row, std::size_t column) const {
  const std::string* word = WordAt(row, column);
  if (word == nullptr || (!columns_[column].unit.empty() && IsAmount(*word)))
    return !std::isfinite(At(row, column));
  return columns_[column].is_text ? replicurve::IsMissing(*word) : IsMissingAmongNumbers(*word);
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
