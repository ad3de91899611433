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
// end a column as the suffixes above do. A control character is spelt out, as \x0a, so that a
// header or a legend keeps its lines.
[[nodiscard]] std::string RecallColumn(std::string_view label);

// The class whose recall a column is, if it is one.
[[nodiscard]] std::optional<std::string_view> RecalledClass(std::string_view column);

// Stands in a column of words where that does not apply, as NaN does among numbers.
inline constexpr std::string_view kNoWord = "none";

// ReadTable, without the roles.
[[nodiscard]] Table ReadBareTable(const std::filesystem::path& path);

}  // namespace replicurve
