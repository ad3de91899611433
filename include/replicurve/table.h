#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace replicurve {

// Holds numbers or words, never both.
struct Column {
  std::string name;
  std::vector<double> numbers;
  std::vector<std::string> words;

  [[nodiscard]] std::size_t size() const { return numbers.size() + words.size(); }
};

// Named columns of equal length (docs/commands.md).
struct Table {
  std::vector<Column> columns;

  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns.front().size(); }

  // Null if there is no such column.
  [[nodiscard]] const Column* Find(std::string_view name) const;

  // Throws InputError, listing the columns, unless this is one of numbers.
  [[nodiscard]] const std::vector<double>& Numbers(std::string_view name) const;
};

// Reads a table that replicurve saved as CSV or JSON, or any delimited text with a header.
// Throws InputError, naming the file, if it cannot.
[[nodiscard]] Table ReadTable(const std::filesystem::path& path);

}  // namespace replicurve
