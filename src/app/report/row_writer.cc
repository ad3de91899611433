#include "app/report/row_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/report/verdict.h"
#include "io/results/columns.h"

namespace replicurve {

Column& RowWriter::Next(std::string_view column) {
  if (next_ == table_.columns.size()) table_.columns.push_back({.name = std::string(column)});
  return table_.columns[next_++];
}

void RowWriter::AddSweeps(const Grid& grid, std::size_t point,
                          std::initializer_list<std::string_view> named) {
  for (const std::string_view column : named) Add(column, grid.Find(column)->At(point));
  for (const Grid::Axis& axis : grid.axes()) {
    if (axis.values.size() > 1 && std::ranges::count(named, axis.column) == 0)
      Add(axis.column, axis.At(point));
  }
}

void RowWriter::AddCompared(std::string_view column, double theory, const Estimate& measured) {
  Add(column, theory);
  Add(fmt::format("{}{}", column, kSimulatedSuffix), measured.mean());
  Add(fmt::format("{}{}", column, kErrorSuffix), measured.standard_error());
  Add(fmt::format("{}{}", column, kScoreSuffix),
      Comparison{.theory = theory, .measured = measured, .rounding = 1e-18}.Score());
}

std::string RowWriter::DescribeRow() const {
  std::vector<std::string> settings;
  for (const Column& column : table_.columns) {
    if (IsParameter(column.name))
      settings.push_back(fmt::format("{} = {:.6g}", column.name, column.numbers.back()));
  }
  return fmt::to_string(fmt::join(settings, ", "));
}

}  // namespace replicurve
