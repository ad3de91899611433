#pragma once

#include <string>
#include <vector>

#include "io/data_set/parts.h"

// Looks at every cell that is used, so that one message can name all that is wrong with them.
namespace replicurve {

struct Inspection {
  Places complete_rows;
  std::vector<std::string> troubles;  // One for each kind, with its columns and its remedy.
  bool labels_are_troubled = false;

  // Of the rows that --drop-missing leaves out; empty if there are none.
  std::string left_out;
  std::string advice;  // If one column costs many of them.
};

[[nodiscard]] Inspection Inspect(const Cast& cast, const DataFiles& options);

}  // namespace replicurve
