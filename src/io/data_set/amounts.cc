// Columns of numbers as people write them: with thousands marks, a unit or a currency.

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include "base/numbers.h"
#include "io/data_set/frame.h"
#include "io/text/numbers.h"

namespace replicurve {
namespace {

// The words of one column, read with one decimal mark.
struct Reading {
  void Add(const std::string& word, char decimal_mark) {
    std::optional<Amount> amount = fits ? ParseAmount(word, decimal_mark) : std::nullopt;
    const auto singular = [](std::string_view name) {
      return name.substr(0, name.size() - (name.size() > 2 && name.ends_with('s') ? 1 : 0));
    };
    fits = amount && (values.empty() || singular(amount->unit) == singular(unit));
    if (!fits) return;
    values.push_back(amount->value);
    unit = std::move(amount->unit);
  }

  bool fits = true;
  std::vector<double> values;
  std::string unit;
};

// The words of one column, read with both.
struct WrittenColumn {
  void Add(const Sheet::Word& word, bool is_text) {
    if (is_text) point.fits = comma.fits = false;
    point.Add(word.text, '.');
    comma.Add(word.text, ',');
    if (point.fits || comma.fits) words.push_back(&word);
  }

  [[nodiscard]] bool has_amounts() const { return !words.empty() && (point.fits || comma.fits); }

  // A few values such as 1A, 2A and 3A are names.
  void DropIfCodes() {
    constexpr std::size_t kFewLevels = 12;
    const auto is_code = [](const Sheet::Word* word) {
      const std::string& text = word->text;
      return text.size() <= 3 && text.find_first_not_of("0123456789") == text.size() - 1 &&
             std::isalpha(static_cast<unsigned char>(text.back())) != 0;
    };
    if (std::ranges::all_of(words, is_code) &&
        std::set(point.values.begin(), point.values.end()).size() <= kFewLevels)
      point.fits = comma.fits = false;
  }

  [[nodiscard]] const Reading& With(char mark) const { return mark == ',' ? comma : point; }

  // The decimal mark, if the words fit only one.
  [[nodiscard]] char OnlyMark() const {
    return !has_amounts() || point.fits == comma.fits ? '\0' : point.fits ? '.' : ',';
  }

  // The column's decimal mark, given its plain numbers and what is known of the file's; or 0.
  [[nodiscard]] char ChooseMark(const std::vector<double>& plain, char known,
                                char separator) const {
    constexpr std::size_t kEnoughToTell = 10;
    const bool has_fractions = !std::ranges::all_of(plain, IsWhole);
    if (OnlyMark() != 0) return OnlyMark() == known ? known : '\0';
    if (point.values == comma.values) return '.';

    // The readings differ, so each word has at most one mark, and three digits follow it.
    const auto [by_point, by_comma] = std::ranges::mismatch(point.values, comma.values);
    const char seen = std::abs(*by_point) > std::abs(*by_comma) ? ',' : '.';
    const char other = seen == '.' ? ',' : '.';
    if (known != 0) return known == seen || !has_fractions ? known : '\0';
    if (seen == ',' && (point.unit == "$" || point.unit == "£")) return '.';

    // If 1.200 were a fraction with its zeros kept, 700 beside it would be written 700.000.
    std::set<double> unmarked(plain.begin(), plain.end());
    bool ends_in_zero = false;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const double whole = With(other).values[i];
      if (whole == With(seen).values[i]) {
        unmarked.insert(whole);
      } else {
        ends_in_zero = ends_in_zero || std::fmod(whole, 10) == 0;
      }
    }
    const bool like_thousands = words.size() >= kEnoughToTell && unmarked.size() > 2 &&
                                *unmarked.begin() > -1000 && *unmarked.rbegin() < 1000;
    if (like_thousands && ends_in_zero) return other;
    // Semicolons separate cells where the comma marks decimals.
    return seen == '.' && separator != ';' && !like_thousands ? '.' : '\0';
  }

  std::vector<const Sheet::Word*> words;
  Reading point;
  Reading comma;
};

// A format that declares its categories gives them as words even if they are spelt 1, 2, 3.
bool IsDeclaredText(const Sheet& sheet, const Sheet::Word& word) {
  return sheet.separator == 0 && ParseNumber(word.text);
}

std::vector<double> PlainNumbers(const Sheet& sheet, std::size_t column) {
  std::vector<double> numbers;
  for (std::size_t row = 0; row < sheet.rows(); ++row) {
    if (std::isfinite(sheet.at(row, column))) numbers.push_back(sheet.at(row, column));
  }
  return numbers;
}

}  // namespace

void ReadAmounts(Sheet& sheet, std::optional<char> decimal_mark, std::span<ColumnInfo> found) {
  if (sheet.words.empty()) return;
  std::vector<WrittenColumn> columns(sheet.width);
  for (const Sheet::Word& word : sheet.words) {
    // The first row may yet turn out to be a header.
    if (IsMissingAmongNumbers(word.text) ||
        (word.row == 0 && sheet.header.empty() && !IsAmount(word.text)))
      continue;
    columns[word.column].Add(word, IsDeclaredText(sheet, word));
  }
  for (WrittenColumn& column : columns) column.DropIfCodes();
  char known = sheet.decimal_mark != 0 ? sheet.decimal_mark : decimal_mark.value_or('\0');
  for (const WrittenColumn& column : columns) known = known != 0 ? known : column.OnlyMark();

  for (std::size_t j = 0; j < sheet.width; ++j) {
    if (!columns[j].has_amounts()) continue;
    const std::vector<double> plain = PlainNumbers(sheet, j);
    const char mark = decimal_mark && columns[j].With(*decimal_mark).fits
                          ? *decimal_mark
                          : columns[j].ChooseMark(plain, known, sheet.separator);
    found[j].mark_in_doubt = mark == 0;
    const Reading& reading = columns[j].With(mark);
    // Beside 45%, the number 0.3 may be of either scale; only 0 is the same in all units.
    const bool mixed = !reading.unit.empty() && std::ranges::count(plain, 0) < std::ssize(plain);
    if (mark == 0 || mixed) continue;
    found[j].unit = reading.unit;
    for (std::size_t i = 0; const Sheet::Word* word : columns[j].words)
      sheet.at(word->row, j) = reading.values[i++];
  }
  std::erase_if(sheet.words, [&](const Sheet::Word& word) {
    double& number = sheet.at(word.row, word.column);
    // Numbers such as 1.250 were put off as words. They are read even beside a stray word.
    if (!columns[word.column].has_amounts() && CouldBeThousands(word.text) &&
        !IsDeclaredText(sheet, word)) {
      const std::optional<Amount> amount = ParseAmount(word.text, known != 0 ? known : '.');
      if (amount && amount->unit.empty()) number = amount->value;
    }
    return found[word.column].unit.empty() && !std::isnan(number);
  });
}

}  // namespace replicurve
