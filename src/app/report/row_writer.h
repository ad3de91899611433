#pragma once

#include <string>
#include <string_view>

#include "app/parameters/grid.h"
#include "app/report/captions.h"
#include "app/report/default_view.h"
#include "replicurve/estimate.h"
#include "replicurve/table.h"

namespace replicurve {

// Builds a table a row at a time. Every row has the same columns, in the same order.
class RowWriter {
 public:
  void Add(std::string_view result, double number, Column::Role role = Column::Role::kResult) {
    Next(result, role).numbers.push_back(number);
  }
  void Add(const Parameter& parameter, double value, Column::Role role = Column::Role::kParameter) {
    Next(parameter, role).numbers.push_back(value);
  }
  void AddWord(std::string_view column, std::string_view word) {
    Next(column, Column::Role::kResult).words.emplace_back(word);
  }

  // The leading axes, of which the first is the size, and then the others that have several values.
  void AddSweeps(const Grid& grid, std::size_t point,
                 std::initializer_list<std::reference_wrapper<const Swept>> leading = {});

  // The columns X_sim, X_sem and X_z, which follow the theory's X.
  void AddSimulated(std::string_view column, double mean, double standard_error, double score);

  // All four.
  void AddCompared(std::string_view column, double theory, const Estimate& measured);

  void EndRow() { next_ = 0; }

  // "samples = 100, ridge = 0.1": the parameters of the last row.
  [[nodiscard]] std::string DescribeRow() const;

  [[nodiscard]] Table Finish() && {
    table_.view = DefaultView(table_);
    return std::move(table_);
  }
  [[nodiscard]] const Table& table() const { return table_; }

 private:
  Column& Next(const auto& name, Column::Role role) {
    if (next_ == table_.columns.size()) table_.columns.push_back(ColumnOf(name, role));
    return table_.columns[next_++];
  }

  Table table_;
  std::size_t next_ = 0;
};

}  // namespace replicurve
