#pragma once

#include <vector>

#include "base/quad.h"
#include "model/formulas/expression.h"

namespace replicurve {

// A kernel that is given as a formula in the cosine c and the distance r.
class TypedKernel {
 public:
  explicit TypedKernel(const Formula& formula) : expression_(formula, {"c", "r"}, "kernel") {}

  [[nodiscard]] const std::string& text() const { return expression_.formula().text(); }
  [[nodiscard]] bool uses_cosine() const { return expression_.Uses(0); }

  // Each throws InputError unless the value is finite.
  [[nodiscard]] double operator()(double c, double r) const { return expression_(c, r); }
  [[nodiscard]] Quad operator()(Quad c, Quad r) const;

  // The angles between two points of a sphere with this squared radius at which it has a kink.
  [[nodiscard]] std::vector<double> KinkAngles(int dimension) const;

  // Its length scale if it is the RBF kernel, and otherwise 0.
  [[nodiscard]] double RbfLengthScale() const;

 private:
  Expression expression_;
};

}  // namespace replicurve
