#include "app/parameters/parameter.h"

#include <fmt/format.h>

#include <algorithm>

namespace replicurve {

std::string WordList::Text() const {
  return lister_ != nullptr ? fmt::to_string(fmt::join(List(), "|")) : text_;
}

std::vector<std::string> WordList::List(bool with_help) const {
  if (lister_ == nullptr) return Split(text_, '|');
  std::vector<std::string> words;
  for (const auto& [name, help] : lister_())
    words.push_back(with_help ? fmt::format("{} ({})", name, help) : std::string(name));
  return words;
}

bool WordList::Contains(std::string_view word) const {
  return std::ranges::count(List(), word) > 0;
}

std::string Parameter::Identifier() const {
  std::string identifier(name);
  std::ranges::replace(identifier, '-', '_');
  return identifier;
}

std::string Parameter::Placeholder() const {
  constexpr std::size_t kLongest = 16;
  const std::string text = value.Text();
  return text.size() > kLongest ? "NAME" : text;
}

std::string Parameter::Help() const {
  std::string text(help);
  if (Placeholder() != value.Text()) text += fmt::format(": {}", fmt::join(value.List(true), ", "));
  if (!data_fallback.empty())
    return fmt::format("{} (default: {}, or {} for real data)", text, fallback, data_fallback);
  return fallback.empty() ? text : fmt::format("{} (default: {})", text, fallback);
}

}  // namespace replicurve
