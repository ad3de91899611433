#pragma once

#include <filesystem>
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

// Stands in a column of words where that does not apply, as NaN does among numbers.
inline constexpr std::string_view kNoWord = "none";

// ReadTable, without the roles.
[[nodiscard]] Table ReadBareTable(const std::filesystem::path& path);

}  // namespace replicurve
