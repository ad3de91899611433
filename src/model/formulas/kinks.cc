#include "model/formulas/kinks.h"

#include <algorithm>
#include <cmath>

#include "base/gsl.h"

namespace replicurve {
namespace {

std::vector<double> LinearRoots(const ScalarFunction& function, std::span<const double> kinks) {
  std::vector<double> roots;
  ForEachInterval(kinks, [&](double low, double high) {
    const double near = Inside(low, high, 1);
    const double far = Inside(low, high, 3);
    const double slope = (function(far) - function(near)) / (far - near);
    const auto within = [&](double x) { return x > low && x < high; };
    const double root = near - function(near) / slope;
    if (!within(root)) return;
    const double polished = root - function(root) / slope;
    roots.push_back(within(polished) ? polished : root);
  });
  return roots;
}

}  // namespace

Path Path::Along(int variable, double other) {
  if (variable == 0) return {[other](double x) { return Expression::Inputs{x, other}; }, {1, 0}};
  return {[other](double x) { return Expression::Inputs{other, x}; }, {0, 1}};
}

double Inside(double low, double high, double t) {
  if (std::isinf(low)) return std::isinf(high) ? t - 1 : high - std::max(1.0, std::abs(high)) / t;
  return std::isinf(high) ? low + std::max(1.0, std::abs(low)) * t
                          : std::lerp(low, high, t / (1 + t));
}

std::span<const double> ScanPoints() {
  static const std::vector<double> points = [] {
    std::vector<double> both;
    for (double x = 1e-9; x < 1e12;) {
      both.insert(both.end(), {-x, x});
      x += x < 100 ? std::min(x, 0.02 * std::max(x, 1.0)) : x / 2;
    }
    std::ranges::sort(both);
    return both;
  }();
  return points;
}

std::vector<double> SignChanges(const ScalarFunction& function, std::span<const double> kinks) {
  std::vector<double> points(ScanPoints().begin(), ScanPoints().end());
  ForEachInterval(kinks, [&](double low, double high) {
    for (const double t : {1e-9, 0.4, 2.0, 1e9}) points.push_back(Inside(low, high, t));
  });
  std::ranges::sort(points);
  std::vector<double> values(points.size());
  std::ranges::transform(points, values.begin(), function);

  std::vector<double> roots;
  const auto add_root = [&](double low, double high) {
    const double root = FindRoot(function, low, high, kEpsilon * (std::abs(low) + std::abs(high)));
    if (!std::isnan(root)) roots.push_back(std::abs(root) < 1e-20 ? 0 : root);
  };
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double side = values[i] > 0 ? 1 : -1;
    if ((values[i - 1] > 0) != (values[i] > 0)) add_root(points[i - 1], points[i]);
    // A dip towards 0 may cross it twice between two points.
    if (i + 1 == points.size() ||
        !(side * values[i] < std::min(side * values[i - 1], side * values[i + 1])))
      continue;
    const double deepest = FindMinimum([&](double x) { return side * function(x); }, points[i - 1],
                                       points[i], points[i + 1]);
    if (!(side * function(deepest) < 0)) continue;
    add_root(points[i - 1], deepest);
    add_root(deepest, points[i + 1]);
  }
  return roots;
}

// The argument of a comparison is smooth between the kinks of the earlier ones.
std::vector<double> FindKinks(const Expression& expression, const Path& path) {
  std::vector<double> kinks = path.kinks;
  std::vector<double> degrees;
  for (const Step& step : expression.steps()) {
    if (step.operation != Operation::kIsPositive) continue;
    if (degrees.empty()) degrees = expression.Degrees(path.degrees);
    if (degrees[step.a] == 0) continue;
    const auto argument = [&](double x) { return expression.Evaluate(path.at(x), step.a); };
    for (const double root : (degrees[step.a] == 1 ? LinearRoots : SignChanges)(argument, kinks)) {
      const auto is_root = [root](double kink) {
        return std::abs(kink - root) <= 1e-13 * std::abs(root) + 1e-15;
      };
      if (std::ranges::none_of(kinks, is_root))
        kinks.insert(std::ranges::upper_bound(kinks, root), root + 0.0);
    }
  }
  return kinks;
}

}  // namespace replicurve
