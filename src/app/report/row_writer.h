#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/parameters/grid.h"
#include "replicurve/estimate.h"
#include "replicurve/table.h"

namespace replicurve {

// Builds a table a row at a time. Every row has the same columns, in the same order.
class RowWriter {
 public:
  void Add(std::string_view column, double number) { Next(column).numbers.push_back(number); }
  void AddWord(std::string_view column, std::string_view word) {
    Next(column).words.emplace_back(word);
  }

  // The named axes, and then the others that have several values.
  void AddSweeps(const Grid& grid, std::size_t point,
                 std::initializer_list<std::string_view> named = {});

  // The columns X, X_sim, X_sem and X_z.
  void AddCompared(std::string_view column, double theory, const Estimate& measured);

  void EndRow() { next_ = 0; }

  // "samples = 100, ridge = 0.1": the parameters of the last row.
  [[nodiscard]] std::string DescribeRow() const;

  [[nodiscard]] Table Finish() && { return std::move(table_); }

 private:
  Column& Next(std::string_view column);

  Table table_;
  std::size_t next_ = 0;
};

}  // namespace replicurve
