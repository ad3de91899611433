#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "replicurve/table.h"

namespace replicurve {

// Receives text a piece at a time, in order.
using TextSink = std::function<void(std::string_view)>;

// One header line, then the rows. Each number is the shortest text that reads back exactly.
void WriteCsv(const Table& table, const TextSink& sink, int threads = 1);

// For reading on a terminal: six digits, aligned. Columns that do not fit the width continue
// below, after the parameters again.
[[nodiscard]] std::string AlignedText(const Table& table, std::size_t width);

}  // namespace replicurve
