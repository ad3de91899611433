#pragma once

#include <optional>
#include <string_view>

namespace replicurve {

// The number that the whole text spells, with a decimal point: 2, +.5, 1e-3, 1.0D-3, inf or nan.
// One beyond the range of a double is infinite or zero.
[[nodiscard]] std::optional<double> ParseNumber(std::string_view text);

// The same with a decimal comma, which the text must have.
[[nodiscard]] std::optional<double> ParseCommaNumber(std::string_view text);

// Whether a number's comma could as well separate thousands, as in 1,250.
[[nodiscard]] bool CouldBeThousands(std::string_view text);

}  // namespace replicurve
