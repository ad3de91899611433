#pragma once

#include "replicurve/table.h"

namespace replicurve {

// What a figure of a table shows unless it is told otherwise, whichever command made the table.
[[nodiscard]] View DefaultView(const Table& table);

}  // namespace replicurve
