#pragma once

#include <cmath>

#include "tests/testing.h"

namespace replicurve::testing {

// Every column must be within four standard errors, or 3% for the finite size.
inline void CheckAgainstSimulation(const std::string& options) {
  const Result result = Run("validate " + options);
  const Table& table = result.table;
  CAPTURE(options, result.verdict);
  CHECK_THAT(result.verdict, !Mentions("disagreement") && !Mentions("inconclusive"));
  for (const Column& column : table.columns) {
    if (table.Find(column.name + "_sim") == nullptr) continue;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const double theory = column.numbers[row];
      const double error = table.Numbers(column.name + "_sem")[row];
      CAPTURE(column.name, row);
      CHECK_THAT(
          table.Numbers(column.name + "_sim")[row],
          WithinRel(theory, 0.03) || WithinAbs(theory, std::isnan(error) ? 0 : 4 * error + 2e-4));
    }
  }
  CHECK(std::ranges::max(table.Numbers("unconverged")) == 0);
}

}  // namespace replicurve::testing
