#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

// Tells a table's header and data from the titles and units that people put around them.
namespace replicurve {

struct Line {
  std::size_t number = 0;
  std::vector<std::string> cells;  // At least one.
};

// Places among the lines.
struct Outline {
  std::optional<std::size_t> header;
  std::size_t data = 0;        // The first row. Any lines between the header and it hold units.
  std::size_t width = 0;       // In cells.
  bool unnamed_index = false;  // The rows start with a name that the header has no cell for.
  bool has_numbers = false;
};

// From the first lines of a file, of which there must be one. The line that has one of the
// `expected_names` is the header.
[[nodiscard]] Outline OutlineOf(std::span<const Line> lines,
                                std::span<const std::string> expected_names);

// Whether at least half of a line is numbers, or marks in their place.
[[nodiscard]] bool IsMostlyNumbers(std::span<const std::string> cells);

}  // namespace replicurve
