#pragma once

#include <optional>
#include <span>

namespace replicurve {

// The limit of terms whose distance from it is a sum of geometric sequences, if the last two terms
// have changed its estimate by less than the relative tolerance. Terms that stay NaN or infinite
// are their own limit.
[[nodiscard]] std::optional<double> LimitOfSequence(std::span<const double> terms,
                                                    double tolerance = 2e-10);

// For when no more terms can be had. It is infinite if their steps do not shrink. Otherwise
// rounding may have spoiled the last terms, and it is what the earlier ones give to eight digits,
// or NaN.
[[nodiscard]] double LimitOfUnsettled(std::span<const double> terms);

}  // namespace replicurve
