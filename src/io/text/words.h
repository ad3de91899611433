#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The cells that are not numbers. Only the letters of ASCII have a case here.
namespace replicurve {

[[nodiscard]] constexpr char LowercaseLetter(char c) {
  return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}
[[nodiscard]] std::string Lowercase(std::string_view text);
[[nodiscard]] std::string_view Trimmed(std::string_view text);

// Regardless of case.
template <typename List = std::initializer_list<std::string_view>>
[[nodiscard]] bool IsAmong(std::string_view word, const List& others) {
  return std::ranges::any_of(others, [word](std::string_view other) {
    return std::ranges::equal(word, other, {}, LowercaseLetter, LowercaseLetter);
  });
}

// Whether a cell is empty, or a word such as NA.
[[nodiscard]] bool IsMissing(std::string_view cell);

// Whether it is that, or a word such as "none", which among other words would be a value.
[[nodiscard]] bool IsMissingAmongNumbers(std::string_view cell);

// The runs of letters and of digits in text of lower case.
[[nodiscard]] std::vector<std::string> WordsOf(std::string_view text);

// For a message, as "a, b and 3 more".
[[nodiscard]] std::string Abridged(std::span<const std::string> names, std::size_t most,
                                   std::string_view quote = "");

}  // namespace replicurve
