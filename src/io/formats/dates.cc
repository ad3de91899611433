#include "io/formats/dates.h"

#include <fmt/core.h>

#include <cmath>

namespace replicurve {

std::string DateText(std::chrono::sys_days epoch, double seconds) {
  constexpr double kMostDays = 4e6;  // Beyond the year 9999.
  const double days = std::floor(std::round(seconds) / kSecondsInDay);
  if (!(std::abs(days) < kMostDays)) return "an impossible date";
  const std::chrono::year_month_day date(epoch + std::chrono::days(static_cast<int>(days)));
  const double time = std::round(seconds) - days * kSecondsInDay;
  return fmt::format("{:04}-{:02}-{:02}{}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     time == 0 ? "" : " " + TimeText(time));
}

std::string TimeText(double seconds) {
  const double whole = std::round(std::abs(seconds));
  return fmt::format("{}{:02.0f}:{:02.0f}:{:02.0f}", seconds < 0 ? "-" : "",
                     std::floor(whole / 3600), std::fmod(std::floor(whole / 60), 60),
                     std::fmod(whole, 60));
}

}  // namespace replicurve
