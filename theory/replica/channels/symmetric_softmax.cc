// With l = ln sum exp f and the probabilities s, each y_a = v s_a solves
//
//   y_a + ln y_a = omega_a + v delta_a1 + ln v - l,
//
// and so is Wright's omega function of the right side. Then l follows from sum s = 1.

#include "theory/replica/channels/symmetric_softmax.h"

#include <array>
#include <cmath>

#include "base/numbers.h"

namespace replicurve {
namespace {

// The y with y + ln y = x, to ten digits.
class WrightOmega {
 public:
  WrightOmega() {
    double y = std::exp(kLow);
    for (std::size_t i = 0; i < values_.size(); ++i) {
      for (int step = 0; step < 3; ++step)
        y = Improved(kLow + static_cast<double>(i) / kPerUnit, y);
      values_[i] = {y, y / (1 + y) / kPerUnit};
      y += values_[i].slope;
    }
  }

  double operator()(double x) const {
    if (!(x > kLow)) {
      const double small = std::exp(x);
      return small * (1 - small);
    }
    if (x >= kHigh) return Improved(x, x - std::log(x) * (1 - 1 / x));
    const double position = (x - kLow) * kPerUnit;
    const auto i = static_cast<std::size_t>(position);
    const double t = position - static_cast<double>(i);
    const auto [left, left_slope] = values_[i];
    const auto [right, right_slope] = values_[i + 1];
    const double rise = right - left;  // Hermite's cubic.
    return left + t * (rise + (1 - t) * ((1 - t) * (left_slope - rise) - t * (right_slope - rise)));
  }

 private:
  static constexpr int kLow = -12;
  static constexpr int kHigh = 36;
  static constexpr int kPerUnit = 64;

  static double Improved(double x, double y) { return y + y / (1 + y) * (x - y - std::log(y)); }

  struct Knot {
    double value;
    double slope;
  };
  std::array<Knot, (kHigh - kLow) * kPerUnit + 2> values_{};
};

}  // namespace

// The likeliest class p is left out of the sum Y of the y_a, since 1 - Y / v is its probability
// without a cancellation. Its own equation is then concave and rising in l, so that Newton's method
// converges from the left. Below 1 / (2 K), where the root never is, ln s_p is continued as a line.
SymmetricProximal SoftmaxProximal(const ClassOutputs& omega, double v) {
  static const WrightOmega wright_omega;
  constexpr int kMostSteps = 100;
  constexpr double kLastStep = 3e-5;  // It is taken to first order, which leaves its square.
  const Eigen::Index count = omega.size();
  const double least = 0.5 / static_cast<double>(count);
  ClassOutputs pushed = omega;
  pushed(0) += v;
  Eigen::Index likeliest = 0;
  pushed.maxCoeff(&likeliest);
  const double base = likeliest == 0 ? omega(0) : omega(likeliest) - v;
  pushed += std::log(v) - base;

  ClassOutputs y = ClassOutputs::Zero(count);
  ClassOutputs rates = y;  // dy_a / d omega_a
  double l = 0;            // Less the base.
  for (int i = 0; i < kMostSteps; ++i) {
    for (Eigen::Index a = 0; a < count; ++a)
      y(a) = a == likeliest ? 0 : wright_omega(pushed(a) - l);
    rates = y / (1 + y);
    const double others = y.sum();
    const double own = std::max(1 - others / v, least);
    const double log_own = std::log(own) + (1 - others / v - own) / least;
    const double step = (others - l - log_own) / (1 + rates.sum() * (1 + 1 / (v * own)));
    l += step;
    if (std::abs(step) > kLastStep) continue;
    y -= step * rates;
    break;
  }

  const double others = y.sum();
  y(likeliest) = v - others;
  rates = y / (1 + y);
  SymmetricProximal proximal{.displacement = -y};
  proximal.displacement(0) = likeliest == 0 ? others : v - y(0);
  proximal.loss =
      likeliest == 0 ? -std::log1p(-others / v) : l + base - omega(0) - proximal.displacement(0);
  double earlier = 0;
  for (const double rate : rates) {  // sum d - sum d^2 / sum d, as a sum over the pairs.
    proximal.shrinkage += 2 * rate * earlier;
    earlier += rate;
  }
  proximal.shrinkage /= earlier;
  return proximal;
}

// The rivals above some level are pushed down to it, and the true class up by as much in all. Each
// round finds a higher level from those that are above the last one.
ClassOutputs DisplacementToMargin(const ClassOutputs& omega, double margin) {
  ClassOutputs excess = omega - omega(0) + margin;
  excess(0) = 0;
  double level = 0;
  for (Eigen::Index pushed = omega.size();;) {
    const Eigen::Index above = (excess > level).count();
    if (above >= pushed || above == 0) break;
    pushed = above;
    level = (excess > level).select(excess, 0).sum() / static_cast<double>(pushed + 1);
  }
  ClassOutputs displacement = (level - excess).min(0);
  displacement(0) = level;
  return displacement;
}

double CrossEntropy(const ClassOutputs& outputs) {
  Eigen::Index largest = 0;
  const double top = outputs.maxCoeff(&largest);
  ClassOutputs odds = (outputs - top).exp();
  odds(largest) = 0;
  return std::log1p(odds.sum()) + (top - outputs(0));
}

}  // namespace replicurve
