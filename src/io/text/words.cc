#include "io/text/words.h"

#include <fmt/format.h>

namespace replicurve {

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), LowercaseLetter);
  return lower;
}

std::string_view Trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) + 1 - first);
}

bool IsMissing(std::string_view cell) {
  return IsAmong(cell, {"",     "na",     "n/a",      "n.a.",        "<na>",
                        "(na)", "nat",    "null",     "<null>",      "(null)",
                        "\\n",  "?",      ".",        "#n/a",        "#na",
                        "#nv",  "#null!", "na_real_", "na_integer_", "na_character_"});
}

bool IsMissingAmongNumbers(std::string_view cell) {
  const bool of_stata = cell.size() == 2 && cell[0] == '.' && LowercaseLetter(cell[1]) >= 'a' &&
                        LowercaseLetter(cell[1]) <= 'z';
  return IsMissing(cell) || of_stata ||
         IsAmong(cell, {"none", "missing", "unknown", "nil", "nd", "n.d.", "-", "--", "---", "–",
                        "—", "..", "...", "*", "#div/0!", "#value!", "#num!", "#ref!", "#name?"});
}

std::vector<std::string> WordsOf(std::string_view text) {
  const auto kind = [](char c) {
    return c >= '0' && c <= '9' ? 1 : (c >= 'a' && c <= 'z') || (c & 0x80) != 0 ? 2 : 0;
  };
  std::vector<std::string> words;
  for (int previous = 0; const char c : text) {
    if (kind(c) != 0 && kind(c) != previous) words.emplace_back();
    if (kind(c) != 0) words.back() += c;
    previous = kind(c);
  }
  return words;
}

std::string Abridged(std::span<const std::string> names, std::size_t most, std::string_view quote) {
  const std::span shown = names.first(std::min(names.size(), most));
  return fmt::format("{0}{1}{0}{2}", quote, fmt::join(shown, fmt::format("{0}, {0}", quote)),
                     names.size() > most ? fmt::format(" and {} more", names.size() - most) : "");
}

}  // namespace replicurve
