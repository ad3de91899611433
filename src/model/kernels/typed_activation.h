#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "model/formulas/expression.h"
#include "model/kernels/activation.h"
#include "model/kernels/angle_series.h"

namespace replicurve {

// An activation that is given as a formula in u.
class TypedActivation {
 public:
  explicit TypedActivation(const Formula& formula);

  [[nodiscard]] const Expression& expression() const { return expression_; }
  [[nodiscard]] std::span<const double> kinks() const { return kinks_; }
  [[nodiscard]] bool jumps() const { return jumps_; }

  // For double and Quad. One that jumps has no slope.
  template <typename Real>
  [[nodiscard]] Dual<Real> DualAt(Real c) const;

  // Whether the dual is a power series in c. Otherwise it is interpolated, and has only 15 digits.
  [[nodiscard]] bool HasSeries() const { return !dual().series.empty(); }

 private:
  // Either the series, or the two functions of the angle whose cosine is c.
  struct DualForms {
    std::vector<double> series;
    AngleSeries fall;  // 1 - dual
    AngleSeries slope;
  };

  // Only kernels need it, so it is found on first use.
  [[nodiscard]] const DualForms& dual() const;
  [[nodiscard]] DualForms FindDual() const;

  Expression expression_;
  std::vector<double> kinks_;
  bool jumps_ = false;
  mutable std::once_flag dual_found_;
  mutable DualForms dual_;
};

}  // namespace replicurve
