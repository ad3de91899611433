#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/sheet.h"

namespace replicurve::formats {

// Fills a Sheet row by row, for a format that says where its header and its cells are.
class SheetWriter {
 public:
  SheetWriter(const std::string& name, const std::vector<std::string>& header);

  // For an array of strings. Its columns are numbered, and a single row is a list.
  SheetWriter(const std::string& name, std::size_t rows, std::size_t columns);

  void AddNumber(double number);
  void AddWord(std::string_view word);  // It stays a word, even if it spells a number.
  void AddText(std::string_view text);  // A number if it spells one, as in a text file.
  void AddMissing() { AddWord(""); }

  // Rows are numbered from 1, unless the format is text and gives their lines.
  void SetLine(std::size_t line) { line_ = line; }

  // Throws InputError if there is no row.
  [[nodiscard]] Sheet Finish() &&;

 private:
  void StartRow();

  Sheet sheet_;
  std::size_t line_ = 1;
};

// Whether the declared categories of a column must be words. Codes such as 1, 2, 3 would pass for
// amounts, whereas two codes serve as an indicator just as they are.
[[nodiscard]] constexpr bool NeedWords(std::size_t categories) { return categories > 2; }

inline constexpr double kSecondsInDay = 86400;

// As "2024-01-31" or "2024-01-31 08:30:00". A date is text, so that it cannot pass for an amount.
[[nodiscard]] std::string DateText(std::chrono::sys_days epoch, double seconds);

// As "08:30:00". The hours may exceed 24.
[[nodiscard]] std::string TimeText(double seconds);

}  // namespace replicurve::formats
