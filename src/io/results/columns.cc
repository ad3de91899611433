#include "io/results/columns.h"

#include <fmt/format.h>

namespace replicurve {
namespace {

constexpr std::string_view kRecallPrefix = "test_";
constexpr std::string_view kRecallSuffix = "_recall";

}  // namespace

std::string RecallColumn(std::string_view label) {
  std::string name(kRecallPrefix);
  for (const char c : label) {
    const auto code = static_cast<unsigned char>(c);
    name += code < ' ' ? fmt::format("\\x{:02x}", code) : std::string(1, c);
  }
  return name.append(kRecallSuffix);
}

std::optional<std::string_view> RecalledClass(std::string_view column) {
  if (!column.starts_with(kRecallPrefix)) return {};
  column.remove_prefix(kRecallPrefix.size());
  if (!column.ends_with(kRecallSuffix)) return {};
  return column.substr(0, column.size() - kRecallSuffix.size());
}

}  // namespace replicurve
