#pragma once

#include <functional>
#include <vector>

// What replicurve takes from the GNU Scientific Library, with errors as NaN instead of an abort.
namespace replicurve {

using ScalarFunction = std::function<double(double)>;

// A root of f between `low` and `high`, to within `tolerance`; NaN unless f changes sign there.
[[nodiscard]] double FindRoot(const ScalarFunction& f, double low, double high, double tolerance);

// A local minimiser of f, to about eight digits, given that f(middle) is below f(low) and f(high).
[[nodiscard]] double FindMinimum(const ScalarFunction& f, double low, double middle, double high);

struct QuadratureNode {
  double position;
  double weight;
};

// The Gauss-Legendre rule on [0, 1].
[[nodiscard]] std::vector<QuadratureNode> GaussLegendre(int order);

// sum_{k >= 0} (k + first)^-exponent.
[[nodiscard]] double HurwitzZeta(double exponent, double first);

// exp(x) K_0(x) and exp(x) K_1(x), the modified Bessel functions.
[[nodiscard]] double ScaledBesselK0(double x);
[[nodiscard]] double ScaledBesselK1(double x);

// The normal density over the probability beyond x, and the logarithm of that probability.
[[nodiscard]] double NormalHazard(double x);
[[nodiscard]] double LogNormalTail(double x);

// The value that a standard normal number is below with this probability.
[[nodiscard]] double NormalQuantile(double probability);

// The value that Student's t exceeds with this probability.
[[nodiscard]] double StudentQuantile(double upper_tail, double degrees_of_freedom);

}  // namespace replicurve
