// On an error GSL calls a handler, which aborts by default. That handler is shared by all threads
// and belongs to the host program, so it is never changed here. Instead no call is allowed to fail.

#include "base/gsl.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_integration.h>
#include <gsl/gsl_machine.h>
#include <gsl/gsl_min.h>
#include <gsl/gsl_roots.h>
#include <gsl/gsl_sf_bessel.h>
#include <gsl/gsl_sf_erf.h>
#include <gsl/gsl_sf_zeta.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <utility>

#include "base/numbers.h"

namespace replicurve {
namespace {

constexpr int kMostIterations = 200;

// GSL's solvers take a value that is not finite for an error, so they get a stand-in for it.
class FiniteFunction {
 public:
  FiniteFunction(ScalarFunction f, double stand_in) : f_(std::move(f)), stand_in_(stand_in) {}
  FiniteFunction(const FiniteFunction&) = delete;
  FiniteFunction& operator=(const FiniteFunction&) = delete;

  double operator()(double x) {
    const double value = failed_ ? kNan : f_(x);
    failed_ = !std::isfinite(value);
    return failed_ ? stand_in_ : value;
  }

  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] gsl_function* for_gsl() { return &adapter_; }

 private:
  ScalarFunction f_;
  double stand_in_;
  bool failed_ = false;
  gsl_function adapter_{
      [](double x, void* self) { return (*static_cast<FiniteFunction*>(self))(x); }, this};
};

template <typename Object>
auto Own(Object* object, void (*release)(Object*)) {
  return std::unique_ptr<Object, void (*)(Object*)>(object, release);
}

}  // namespace

double FindRoot(const ScalarFunction& f, double low, double high, double tolerance) {
  if (!(low <= high)) return kNan;
  // The solver's first two calls are at the ends. A second value of the first's sign is a failure.
  int calls = 0;
  double first = 0;
  FiniteFunction function(
      [&](double x) {
        const double value = f(x);
        if (++calls == 1) first = value;
        const bool same_sign = (first < 0 && value < 0) || (first > 0 && value > 0);
        return calls == 2 && same_sign ? kNan : value;
      },
      0);
  const auto solver = Own(gsl_root_fsolver_alloc(gsl_root_fsolver_brent), gsl_root_fsolver_free);
  gsl_root_fsolver_set(solver.get(), function.for_gsl(), low, high);
  for (int i = 0; i < kMostIterations; ++i) {
    const double before = solver->root;
    gsl_root_fsolver_iterate(solver.get());
    if (function.failed()) break;
    const bool at_rounding = i > 0 && solver->root == before;
    if (at_rounding || solver->x_upper - solver->x_lower <= tolerance) return solver->root;
  }
  return kNan;
}

double FindMinimum(const ScalarFunction& f, double low, double middle, double high) {
  constexpr double kTolerance = 1e-7;
  if (!(low < middle && middle < high)) return middle;
  FiniteFunction function(std::cref(f), GSL_DBL_MAX);
  const double at_low = function(low);
  const double at_high = function(high);
  const double at_middle = function(middle);
  if (function.failed() || at_middle >= std::min(at_low, at_high)) return middle;
  const auto solver = Own(gsl_min_fminimizer_alloc(gsl_min_fminimizer_brent),  //
                          gsl_min_fminimizer_free);
  gsl_min_fminimizer_set_with_values(solver.get(), function.for_gsl(), middle, at_middle, low,
                                     at_low, high, at_high);
  for (int i = 0; i < kMostIterations && !function.failed(); ++i) {
    gsl_min_fminimizer_iterate(solver.get());
    if (solver->x_lower > solver->x_upper ||
        gsl_min_test_interval(solver->x_lower, solver->x_upper, kTolerance, kTolerance) ==
            GSL_SUCCESS)
      break;
  }
  return solver->x_minimum;
}

std::vector<QuadratureNode> GaussLegendre(int order) {
  std::vector<QuadratureNode> nodes(static_cast<std::size_t>(order));
  const auto table =
      Own(gsl_integration_glfixed_table_alloc(nodes.size()), gsl_integration_glfixed_table_free);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    gsl_integration_glfixed_point(0, 1, i, &nodes[i].position, &nodes[i].weight, table.get());
  }
  return nodes;
}

double HurwitzZeta(double exponent, double first) {
  if (!(exponent > 1 && first > 0)) return kNan;
  const double log_first_term = -exponent * std::log(first);
  if (log_first_term < GSL_LOG_DBL_MIN + 1) return 0;
  if (log_first_term > GSL_LOG_DBL_MAX - 1) return kInfinity;
  return gsl_sf_hzeta(exponent, first);
}

double ScaledBesselK0(double x) { return x > 0 ? gsl_sf_bessel_K0_scaled(x) : kNan; }

double ScaledBesselK1(double x) {
  if (!(x > 0)) return kNan;
  return x < 2 * GSL_DBL_MIN ? kInfinity : gsl_sf_bessel_K1_scaled(x);
}

double NormalHazard(double x) {
  constexpr double kUnderflow = -37.6;  // The density here is twice the least normal double.
  return x < kUnderflow ? 0 : gsl_sf_hazard(x);
}

double LogNormalTail(double x) {
  return gsl_sf_log_erfc(x / std::numbers::sqrt2) - std::numbers::ln2;
}

double NormalQuantile(double probability) { return gsl_cdf_ugaussian_Pinv(probability); }

double StudentQuantile(double upper_tail, double degrees_of_freedom) {
  if (!(degrees_of_freedom >= 1 && upper_tail > 0 && upper_tail < 1)) return kNan;
  return gsl_cdf_tdist_Qinv(upper_tail, degrees_of_freedom);
}

}  // namespace replicurve
