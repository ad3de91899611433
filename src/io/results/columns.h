#pragma once

#include <string_view>

// What is known about a column from its name alone, so that a saved table needs nothing else.
namespace replicurve {

inline constexpr std::string_view kSimulatedSuffix = "_sim";
inline constexpr std::string_view kErrorSuffix = "_sem";
inline constexpr std::string_view kScoreSuffix = "_z";

// The ends of a forecast's interval.
inline constexpr std::string_view kLowSuffix = "_low";
inline constexpr std::string_view kHighSuffix = "_high";

// Whether the column says which point a row is, rather than what was found there.
[[nodiscard]] bool IsParameter(std::string_view column);

// Whether it is a classical bound, or the size that one needs.
[[nodiscard]] bool IsBound(std::string_view column);

// Its name on an axis or in a legend; that of an unknown column is the column's own.
[[nodiscard]] std::string_view LabelOf(std::string_view column);

}  // namespace replicurve
