#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace replicurve {

// The number that the whole text spells, with a decimal point: 2, +.5, 1e-3, 1.0D-3, inf or nan.
// One beyond the range of a double is infinite or zero.
[[nodiscard]] std::optional<double> ParseNumber(std::string_view text);

// The same with a decimal comma, which the text must have.
[[nodiscard]] std::optional<double> ParseCommaNumber(std::string_view text);

// With either mark.
[[nodiscard]] bool IsNumber(std::string_view text);

// The whole number that the whole text spells in digits.
[[nodiscard]] inline std::optional<std::uint32_t> ParseIndex(std::string_view text) {
  std::uint32_t index = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(index)
                                                                  : std::nullopt;
}

// Whether a number's point or comma could as well separate thousands, as in 1,250.
[[nodiscard]] bool CouldBeThousands(std::string_view text);

// A number as people write it: 1.234,5 or 12 kg or -$1,200 or 45%.
struct Amount {
  double value = 0;
  std::string unit;  // Or currency; it may be empty.
};

// The other mark, a blank or an apostrophe may separate thousands.
[[nodiscard]] std::optional<Amount> ParseAmount(std::string_view text, char decimal_mark);

[[nodiscard]] bool IsAmount(std::string_view text);

}  // namespace replicurve
