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

// The value that Student's t exceeds with this probability.
[[nodiscard]] double StudentQuantile(double upper_tail, double degrees_of_freedom);

}  // namespace replicurve
