#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "replicurve/table.h"

// How the columns that accompany another are named, and how a saved table is read.
namespace replicurve {

inline constexpr std::string_view kSimulatedSuffix = "_sim";
inline constexpr std::string_view kErrorSuffix = "_sem";
inline constexpr std::string_view kScoreSuffix = "_z";

// The ends of a forecast's interval.
inline constexpr std::string_view kLowSuffix = "_low";
inline constexpr std::string_view kHighSuffix = "_high";

// Says of each row whether a parameter was "given", or chosen as the "best".
inline constexpr std::string_view kChoiceSuffix = "_choice";

// The recall of the class "cat" is test_cat_recall. With the label inside, no name of a class can
// end a column as the suffixes above do.
inline constexpr std::string_view kRecallPrefix = "test_";
inline constexpr std::string_view kRecallSuffix = "_recall";

[[nodiscard]] inline std::string RecallColumn(std::string_view label) {
  return std::string(kRecallPrefix).append(label).append(kRecallSuffix);
}

// The class whose recall a column is, if it is one.
[[nodiscard]] inline std::optional<std::string_view> RecalledClass(std::string_view column) {
  if (!column.starts_with(kRecallPrefix)) return {};
  column.remove_prefix(kRecallPrefix.size());
  if (!column.ends_with(kRecallSuffix)) return {};
  return column.substr(0, column.size() - kRecallSuffix.size());
}

// Stands in a column of words where that does not apply, as NaN does among numbers.
inline constexpr std::string_view kNoWord = "none";

// ReadTable, without the roles.
[[nodiscard]] Table ReadBareTable(const std::filesystem::path& path);

}  // namespace replicurve
