#pragma once

#include <optional>
#include <span>

#include "io/text/records.h"

// Tells a table's header and data from the titles and units that people put around them.
namespace replicurve {

// Places among the records.
struct TableLayout {
  std::optional<std::size_t> header;
  std::size_t data = 0;   // The first row. Any records between the header and it hold units.
  std::size_t width = 0;  // In cells, with any index column.
  bool has_numbers = false;
};

// From the first records of a file, without its comments; there must be one. The record that has
// one of the `expected_names` is the header.
[[nodiscard]] TableLayout FindLayout(std::span<const Record> records,
                                     std::span<const std::string> expected_names);

// Whether at least half of the cells are numbers, or marks in their place.
[[nodiscard]] bool IsMostlyNumbers(std::span<const std::string> cells);

}  // namespace replicurve
