// With eigenvalues k^-A, power k^-B, the width F and the time tau = h T, up to constants
//
//   error = tau^-((B - 1) / A) + F^-min(A, B - 1) + tau^-(1 - 1 / A) / F + (h / b) tau^-(2 - 1 /
//   A).
//
// The third term needs A > 1 and B > A + 1, and the last A > 1/2. The phases differ in which two
// terms balance at the best width. The paper has 2 alpha = A and 2 beta = B - A.

#include "theory/dynamics/frontier_law.h"

#include <numbers>

namespace replicurve {

FrontierLaw PublishedFrontier(double eigenvalue_decay, double power_decay) {
  const double a = eigenvalue_decay;
  const double b = power_decay;
  if (b <= 1) return {};
  if (b <= a + 1) {
    return a > 1 ? FrontierLaw{(b - 1) / (a + 1), 1 / (a + 1), "Ia"}
                 : FrontierLaw{(b - 1) / 2, 0.5, "Ib"};
  }
  if (a > 1) {
    return b < 2 * a ? FrontierLaw{(b - 1) / b, (b - a) / b, "II"}
                     : FrontierLaw{1 - 1 / (2 * a), 0.5, "III"};
  }
  if (a > 2 - std::numbers::sqrt2) return {a / 2, 0.5, "IVa"};
  if (a > 0.5) {
    const double scale = 2 * b - a * b + a * a - 3 * a;
    return {(b - 1) * (1 - a) / scale, (b - 2 * a) / scale, "IVb"};
  }
  const double width_exponent = (b - 1) / (a * a + (2 - a) * (b - 1));
  return {a * width_exponent, width_exponent, "Ic"};
}

}  // namespace replicurve
