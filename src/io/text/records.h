#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// Splits delimited text into records, with libcsv.
namespace replicurve {

struct Record {
  std::size_t line = 0;            // From 1.
  std::vector<std::string> cells;  // Unquoted and trimmed, without the trailing empty ones.
  std::string_view comment;        // The text of a line that starts with # or %; it has no cells.
};

// Whether a table may hold text. Then a row within it may start with #, as a colour does.
enum class Words { kRefused, kAllowed };

// Removes the first line, which may end in LF, CRLF or CR.
std::string_view TakeLine(std::string_view& text);

// Visits each comment, and each record that has a filled cell.
// The separator ' ' stands for any run of blanks. False if a quotation is never closed.
bool ForEachRecord(std::string_view text, char separator,
                   const std::function<void(const Record&)>& visit, Words words = Words::kRefused);

// Of tab, semicolon, comma, bar and blanks, the one that best splits the first rows into numbers.
[[nodiscard]] char FindSeparator(std::string_view text, Words words);

}  // namespace replicurve
