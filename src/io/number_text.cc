#include "io/number_text.h"

#include <fast_float/fast_float.h>

#include <string>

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

}  // namespace

std::optional<double> ParseNumber(std::string_view text) { return Parse(text, '.'); }

std::optional<double> ParseCommaNumber(std::string_view text) {
  const std::size_t comma = text.find(',');
  const bool digit_follows =
      comma != std::string_view::npos && text.find_first_of(kDigits, comma) == comma + 1;
  return digit_follows ? Parse(text, ',') : std::nullopt;
}

bool CouldBeThousands(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t comma = text.find_first_not_of(kDigits);
  return comma >= 1 && comma <= 3 && text.front() != '0' && text.size() == comma + 4 &&
         text.find_first_not_of(kDigits, comma + 1) == std::string_view::npos;
}

}  // namespace replicurve
