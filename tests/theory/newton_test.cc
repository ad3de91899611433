#include <ceres/jet.h>

#include <array>

#include "base/numbers.h"
#include "tests/testing.h"
#include "theory/numerics/continuation.h"

namespace replicurve::testing {
namespace {

using PlaneJet = ceres::Jet<double, 2>;

struct PlaneEquations {
  std::array<PlaneJet, 2> residuals;
};

// x^2 + y^2 = exp(2 log_radius) and x = y.
auto CircleAndDiagonal(double log_radius) {
  return [log_radius](const Eigen::Vector2d& point) {
    const PlaneJet x(point(0), 0);
    const PlaneJet y(point(1), 1);
    return PlaneEquations{{(x * x + y * y) / std::exp(2 * log_radius) - 1.0, x - y}};
  };
}

TEST_CASE("Newton's method finds a nearby root, and otherwise says why it stopped") {
  const auto root = SolveNewton(CircleAndDiagonal(0), Eigen::Vector2d(1, 0.5));
  CHECK(root.converged());
  CHECK_THAT(root.unknowns(0), WithinRel(std::sqrt(0.5), 1e-11));
  CHECK((root.summary.residual <= 1e-11 && root.summary.steps <= 6));
  CHECK(SolveNewton(CircleAndDiagonal(5), Eigen::Vector2d(1, 1)).summary.termination ==
        Termination::kNoProgress);

  const int broken = GENERATE(0, 1);
  const auto with_nan = [&](const Eigen::Vector2d& point) {
    PlaneEquations equations = CircleAndDiagonal(0)(point);
    equations.residuals.at(broken).a = kNan;
    return equations;
  };
  const SolverSummary summary = SolveNewton(with_nan, root.unknowns).summary;
  CHECK(summary.termination == Termination::kNotFinite);
  CHECK(std::isnan(summary.residual));
}

TEST_CASE("Continuation reaches a root that is too far for Newton's method") {
  const auto circles = [](double s) { return CircleAndDiagonal(5 + s); };
  const auto root = FollowRoot(circles, Eigen::Vector2d::Constant(std::sqrt(0.5)).eval(), 5, {});
  CHECK(root.converged());
  CHECK_THAT(root.unknowns(1), WithinRel(std::exp(5) * std::sqrt(0.5), 1e-11));
}

}  // namespace
}  // namespace replicurve::testing
