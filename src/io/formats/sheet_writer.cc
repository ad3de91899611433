#include "io/formats/sheet_writer.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <utility>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/refuse.h"
#include "io/text/numbers.h"

namespace replicurve::formats {
namespace {

std::string_view Trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) + 1 - first);
}

}  // namespace

SheetWriter::SheetWriter(const std::string& name, const std::vector<std::string>& header) {
  sheet_.name = name;
  sheet_.width = header.size();
  for (const std::string& column : header)
    sheet_.header.push_back(boost::to_lower_copy(std::string(Trimmed(column))));
}

SheetWriter::SheetWriter(const std::string& name, std::size_t rows, std::size_t columns) {
  sheet_.name = name;
  sheet_.width = rows == 1 ? 1 : columns;
  while (rows > 0 && sheet_.header.size() < sheet_.width)
    sheet_.header.push_back(std::to_string(sheet_.header.size() + 1));
}

void SheetWriter::StartRow() {
  // A vector doubles to grow, and a sparse file may be far smaller than its table.
  const std::size_t bytes = sizeof(double) * (sheet_.numbers.size() + sheet_.width) +
                            sizeof(Sheet::Word) * sheet_.words.size();
  RequireMemory(3 * static_cast<double>(bytes), sheet_.name);
  sheet_.lines.push_back(line_++);
}

void SheetWriter::AddNumber(double number) {
  if (sheet_.numbers.size() == sheet_.rows() * sheet_.width) StartRow();
  sheet_.numbers.push_back(number);
}

void SheetWriter::AddWord(std::string_view word) {
  const std::size_t column = sheet_.numbers.size() % sheet_.width;
  AddNumber(kNan);
  sheet_.words.push_back({sheet_.rows() - 1, column, std::string(Trimmed(word))});
}

void SheetWriter::AddText(std::string_view text) {
  if (const std::optional<double> number = ParseNumber(Trimmed(text))) return AddNumber(*number);
  AddWord(text);
}

Sheet SheetWriter::Finish() && {
  if (sheet_.rows() == 0) Refuse("{} has no rows of data", sheet_.name);
  return std::move(sheet_);
}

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

}  // namespace replicurve::formats
