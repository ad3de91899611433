#include "app/report/row_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/report/verdict.h"
#include "io/results/columns.h"

namespace replicurve {

void RowWriter::AddSweeps(const Grid& grid, std::size_t point,
                          std::initializer_list<std::reference_wrapper<const Swept>> leading) {
  for (const Swept& parameter : leading) {
    Add(parameter, grid.At(parameter, point),
        next_ == 0 ? Column::Role::kSize : Column::Role::kParameter);
  }
  for (const Grid::Axis& axis : grid.axes()) {
    const auto is_this = [&](const Swept& parameter) { return axis.Is(parameter); };
    if (axis.values.size() > 1 && std::ranges::none_of(leading, is_this))
      Add(*axis.parameter, axis.At(point));
  }
}

void RowWriter::AddSimulated(std::string_view column, double mean, double standard_error,
                             double score) {
  Add(fmt::format("{}{}", column, kSimulatedSuffix), mean);
  Add(fmt::format("{}{}", column, kErrorSuffix), standard_error);
  Add(fmt::format("{}{}", column, kScoreSuffix), score);
}

void RowWriter::AddCompared(std::string_view column, double theory, const Estimate& measured) {
  Add(column, theory);
  AddSimulated(column, measured.mean(), measured.standard_error(),
               Comparison{.theory = theory, .measured = measured, .rounding = 1e-18}.Score());
}

std::string RowWriter::DescribeRow() const {
  std::vector<std::string> settings;
  for (const Column& column : table_.columns) {
    if (column.is_parameter())
      settings.push_back(fmt::format("{} = {:.6g}", column.name, column.numbers.back()));
  }
  return fmt::to_string(fmt::join(settings, ", "));
}

}  // namespace replicurve
