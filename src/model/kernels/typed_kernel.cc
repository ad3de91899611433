#include "model/kernels/typed_kernel.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "model/formulas/kinks.h"
#include "replicurve/kernel.h"

namespace replicurve {

Quad TypedKernel::operator()(Quad c, Quad r) const {
  const auto result = expression_.Evaluate<Quad>({c, r});
  if (!std::isfinite(static_cast<double>(result)))
    expression_.RefuseNotFinite({static_cast<double>(c), static_cast<double>(r)});
  return result;
}

std::vector<double> TypedKernel::KinkAngles(int dimension) const {
  const auto at = [dimension](double x) -> Expression::Inputs {
    const double angle = std::clamp(x, 0.0, std::numbers::pi);
    return {std::cos(angle), 2 * std::sqrt(dimension) * std::sin(angle / 2)};
  };
  std::vector<double> angles = FindKinks(expression_, {at, {kInfinity, kInfinity}});
  std::erase_if(angles, [](double angle) { return angle <= 0 || angle >= std::numbers::pi; });
  return angles;
}

double TypedKernel::RbfLengthScale() const {
  if (uses_cosine() || expression_.Degree({0, 1}) == 0 ||
      std::ranges::count(expression_.steps(), Operation::kIsPositive, &Step::operation) > 0)
    return 0;
  const auto at = [&](double r) { return expression_.Evaluate<double>({0, r}); };
  double r = 1e-7;
  while (r < 1e7 && at(r) > 0.5) r *= 1.5;
  const double length_scale = r / std::sqrt(-2 * std::log(at(r)));
  for (int i = 0; i <= 100; ++i) {
    const double scaled = Square(i / 25.0);
    if (!(std::abs(at(scaled * length_scale) - std::exp(-Square(scaled) / 2)) < 2e-15)) return 0;
  }
  return length_scale;
}

// The RBF kernel has its spectrum in closed form, also on Gaussian inputs.
Kernel Kernel::FromFormula(const Formula& formula) {
  auto typed = std::make_shared<const TypedKernel>(formula);
  if (const double length_scale = typed->RbfLengthScale(); length_scale > 0)
    return {.kind = Kind::kRbf, .length_scale = length_scale};
  return {.kind = Kind::kTyped, .typed = std::move(typed)};
}

}  // namespace replicurve
