#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "base/quad.h"

namespace replicurve {

// A polynomial in an angle from 0 to pi, as a sum of Chebyshev's polynomials of 1 - 2 angle / pi.
class AngleSeries {
 public:
  // The angles at which a polynomial of this degree is fitted.
  [[nodiscard]] static Quad Node(int index, int degree);

  AngleSeries() = default;
  explicit AngleSeries(std::span<const Quad> values_at_nodes);

  [[nodiscard]] int degree() const { return static_cast<int>(precise_.size()) - 1; }

  // The same without its last terms, as far as they are below this size.
  [[nodiscard]] AngleSeries Chopped(double size) const;

  // The integral from the angle 0.
  [[nodiscard]] AngleSeries Integral() const;

  // By Clenshaw's recurrence.
  template <typename Real>
  [[nodiscard]] Real operator()(Real angle) const {
    const std::vector<Real>& terms = Terms<Real>();
    const Real x = 1 - 2 * angle / kPi<Real>;
    Real sum = 0;
    Real previous = 0;
    for (std::size_t k = terms.size(); k-- > 1;) {
      const Real next = terms[k] - previous + 2 * x * sum;
      previous = sum;
      sum = next;
    }
    return terms.front() - previous + x * sum;
  }

 private:
  [[nodiscard]] static AngleSeries WithTerms(std::vector<Quad> terms);

  template <typename Real>
  [[nodiscard]] const std::vector<Real>& Terms() const {
    if constexpr (std::is_same_v<Real, Quad>) {
      return precise_;
    } else {
      return rounded_;
    }
  }

  std::vector<Quad> precise_ = {0};
  std::vector<double> rounded_ = {0};
};

}  // namespace replicurve
