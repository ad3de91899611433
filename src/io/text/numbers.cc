#include "io/text/numbers.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace replicurve {
namespace {

constexpr std::string_view kDigits = "0123456789";

std::optional<double> Parse(std::string_view text, char decimal_mark) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = fast_float::from_chars_advanced(
      text.data(), last, value,
      fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  if (error == std::errc::invalid_argument) return {};
  if (end == last) return value;
  if (*end != 'D' && *end != 'd') return {};
  std::string with_e(text);  // Fortran writes the exponent of a double with D.
  with_e[end - text.data()] = 'e';
  return Parse(with_e, decimal_mark);
}

// Typesetters have their own minus sign, apostrophe and blanks.
std::string Plain(std::string_view text) {
  constexpr auto kTypeset = std::to_array<std::pair<std::string_view, char>>(
      {{"\u2212", '-'}, {"\u2019", '\''}, {"\u00A0", ' '}, {"\u2009", ' '}, {"\u202F", ' '}});
  std::string plain;
  while (!text.empty()) {
    const auto* found = std::ranges::find_if(
        kTypeset, [text](const auto& sign) { return text.starts_with(sign.first); });
    plain += found != kTypeset.end() ? found->second : text.front();
    text.remove_prefix(found != kTypeset.end() ? found->first.size() : 1);
  }
  return plain;
}

// Removes the prefix and the blanks after it, if it is there.
bool Skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(std::min(text.find_first_not_of(' ', prefix.size()), text.size()));
  return true;
}

// Groups have three digits, or in India two before the last.
std::optional<double> ParseGrouped(std::string_view text, char decimal_mark) {
  const std::string_view whole = text.substr(0, text.find(decimal_mark));
  std::size_t mark = whole.find_first_not_of(kDigits);
  if (mark == std::string_view::npos) return Parse(text, decimal_mark);
  if (mark == 0 || mark > 3 || whole.front() == '0') return {};
  const char separator = whole[mark];
  std::string digits(whole.substr(0, mark));
  while (mark < whole.size()) {
    const std::size_t next = std::min(whole.find_first_not_of(kDigits, mark + 1), whole.size());
    const std::size_t length = next - mark - 1;
    const bool indian = length == 2 && separator == ',' && next < whole.size();
    if (whole[mark] != separator || (length != 3 && !indian)) return {};
    digits += whole.substr(mark + 1, length);
    mark = next;
  }
  return Parse(digits.append(text.substr(whole.size())), decimal_mark);
}

// One word, such as kg, %, m/s or m2.
bool IsUnit(std::string_view text) {
  constexpr std::size_t kLongest = 16;
  return text.size() <= kLongest && text.find_first_of(" \t,;:|+-<>()") == std::string_view::npos &&
         text.find_first_of(kDigits) >= text.size() - 1;
}

}  // namespace

std::optional<double> ParseNumber(std::string_view text) { return Parse(text, '.'); }

std::optional<double> ParseCommaNumber(std::string_view text) {
  const std::size_t comma = text.find(',');
  const bool digit_follows =
      comma != std::string_view::npos && text.find_first_of(kDigits, comma) == comma + 1;
  return digit_follows ? Parse(text, ',') : std::nullopt;
}

bool IsNumber(std::string_view text) { return ParseNumber(text) || ParseCommaNumber(text); }

bool CouldBeThousands(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t comma = text.find_first_not_of(kDigits);
  return comma >= 1 && comma <= 3 && text.front() != '0' && text.size() == comma + 4 &&
         text.find_first_not_of(kDigits, comma + 1) == std::string_view::npos;
}

std::optional<Amount> ParseAmount(std::string_view text, char decimal_mark) {
  constexpr auto kCurrencies = std::to_array<std::string_view>(
      {"$", "€", "£", "¥", "₹", "₩", "₽", "US$", "R$", "Rs.", "USD", "EUR", "GBP", "CHF"});
  if (text.find_first_of(kDigits) == std::string_view::npos) return {};
  const std::string plain = Plain(text);
  text = plain;
  Skip(text, " ");
  Amount amount;
  bool negative = Skip(text, "-");
  for (const std::string_view currency : kCurrencies) {
    if (amount.unit.empty() && Skip(text, currency)) amount.unit = currency;
  }
  negative = negative || (!Skip(text, "+") && Skip(text, "-"));
  const std::size_t last_digit =
      text.substr(0, text.find_first_not_of("0123456789.,' ")).find_last_of(kDigits);
  if (last_digit == std::string_view::npos) return {};
  const std::optional<double> value = ParseGrouped(text.substr(0, last_digit + 1), decimal_mark);
  text.remove_prefix(last_digit + 1);
  Skip(text, " ");
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  if (!value || !(text.empty() || IsUnit(text))) return {};
  amount.value = negative ? -*value : *value;
  amount.unit += text;
  return amount;
}

bool IsAmount(std::string_view text) { return ParseAmount(text, '.') || ParseAmount(text, ','); }

}  // namespace replicurve
