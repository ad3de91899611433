#pragma once

#include "replicurve/table.h"

namespace replicurve {

// Adds the rows of `more` to a table, which then has the columns of both. A cell that its own table
// lacked is NaN, or "none" among words.
void AppendRows(Table& table, Table more);

}  // namespace replicurve
