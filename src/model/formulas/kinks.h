#pragma once

#include <functional>
#include <vector>

#include "model/formulas/expression.h"

namespace replicurve {

// The values of an expression's variables as functions of some x.
struct Path {
  std::function<Expression::Inputs(double x)> at;
  Expression::Inputs degrees;  // Of each, as for Expression::Degrees.
  std::vector<double> kinks;   // Of its own.

  // x is the first variable or the second, and the other is fixed.
  static Path Along(int variable, double other = 0);
};

// The path's kinks and every x at which a comparison changes, in increasing order. Comparisons that
// are linear between the kinks are solved. Others are scanned up to 1e12, in steps of 2% from 1 to
// 100 and of 0.02 below that; a function that turns more often hides some of its kinks.
[[nodiscard]] std::vector<double> FindKinks(const Expression& expression, const Path& path);

// A point between two kinks, either of which may be infinite. It rises with t > 0.
[[nodiscard]] double Inside(double low, double high, double t = 1);

// Calls visit(low, high) for each interval that these kinks make of the whole line.
template <typename Visitor>
void ForEachInterval(std::span<const double> kinks, const Visitor& visit) {
  for (std::size_t i = 0; i <= kinks.size(); ++i)
    visit(i == 0 ? -kInfinity : kinks[i - 1], i == kinks.size() ? kInfinity : kinks[i]);
}

// The points of that scan, which also serve to inspect a function.
[[nodiscard]] std::span<const double> ScanPoints();

// Every x at which a function passes 0. It is smooth between the kinks.
[[nodiscard]] std::vector<double> SignChanges(const std::function<double(double)>& function,
                                              std::span<const double> kinks);

}  // namespace replicurve
