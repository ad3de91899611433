#pragma once

#include <chrono>
#include <string>

namespace replicurve {

inline constexpr double kSecondsInDay = 86400;

// As "2024-01-31" or "2024-01-31 08:30:00". A date is text, so that it cannot pass for an amount.
[[nodiscard]] std::string DateText(std::chrono::sys_days epoch, double seconds);

// As "08:30:00". The hours may exceed 24.
[[nodiscard]] std::string TimeText(double seconds);

}  // namespace replicurve
