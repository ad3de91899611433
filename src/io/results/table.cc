#include "replicurve/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/refuse.h"

namespace replicurve {

const Column* Table::Find(std::string_view name) const {
  const auto found = std::ranges::find(columns, name, &Column::name);
  return found == columns.end() ? nullptr : &*found;
}

const Column* Table::Find(Column::Role role) const {
  const auto found = std::ranges::find(columns, role, &Column::role);
  return found == columns.end() ? nullptr : &*found;
}

const std::vector<double>& Table::Numbers(std::string_view name) const {
  const Column* column = Find(name);
  if (column == nullptr || !column->words.empty()) {
    std::vector<std::string_view> names;
    for (const Column& other : columns) {
      if (other.words.empty()) names.push_back(other.name);
    }
    Refuse("the table has no column of numbers named '{}'; it has {}", name,
           fmt::join(names, ", "));
  }
  return column->numbers;
}

}  // namespace replicurve
