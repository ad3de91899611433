#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/text/sheet.h"

// Columns of numbers as people write them: with thousands marks, a unit or a currency.
namespace replicurve {

struct AmountColumn {
  std::string unit;
  bool in_doubt = false;  // Its words, such as 1.250, are numbers with either decimal mark.
};

// Fills in the numbers of each column whose words are all amounts of one unit. Cells with a unit
// stay among the words as well. Returns what it found in each column.
std::vector<AmountColumn> ReadAmounts(Sheet& sheet, std::optional<char> decimal_mark);

}  // namespace replicurve
