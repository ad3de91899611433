#pragma once

#include <string>

#include "app/commands/real_data/held_out_method.h"
#include "app/report/row_writer.h"
#include "model/quantity_table.h"

namespace replicurve {

// Judges the main error on real data by the method's accuracy, beyond what chance explains.
class PoolVerdict {
 public:
  static constexpr double kFewestSamples = 50;  // A theory's accuracy is stated from here on.

  explicit PoolVerdict(double comparisons) : comparisons_(comparisons) {}

  // For the last row of the table. Each trial tested on `held_out` points.
  void Add(const Quantity& quantity, const HeldOutAnswer& answer, const Estimate& simulated,
           double samples, double held_out, const RowWriter& row);

  [[nodiscard]] std::string Text() const;

 private:
  double comparisons_;
  double excess_ = 0;
  std::string worst_;
};

}  // namespace replicurve
