#include "support/gsl.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_integration.h>
#include <gsl/gsl_min.h>
#include <gsl/gsl_roots.h>
#include <gsl/gsl_sf_bessel.h>
#include <gsl/gsl_sf_erf.h>
#include <gsl/gsl_sf_zeta.h>

#include <memory>
#include <numbers>

#include "support/numbers.h"

namespace replicurve {
namespace {

constexpr int kMostIterations = 200;

void ReportErrorsByStatus() {
  [[maybe_unused]] static auto* previous = gsl_set_error_handler_off();
}

// The result refers to f.
gsl_function Adapt(ScalarFunction& f) {
  return {[](double x, void* callable) { return (*static_cast<ScalarFunction*>(callable))(x); },
          &f};
}

template <typename Object>
auto Own(Object* object, void (*release)(Object*)) {
  return std::unique_ptr<Object, void (*)(Object*)>(object, release);
}

}  // namespace

double FindRoot(const ScalarFunction& f, double low, double high, double tolerance) {
  ReportErrorsByStatus();
  ScalarFunction callable = std::cref(f);
  gsl_function function = Adapt(callable);
  const auto solver = Own(gsl_root_fsolver_alloc(gsl_root_fsolver_brent), gsl_root_fsolver_free);
  int status = gsl_root_fsolver_set(solver.get(), &function, low, high);
  for (int i = 0; i < kMostIterations && status == GSL_SUCCESS; ++i) {
    const double before = solver->root;
    status = gsl_root_fsolver_iterate(solver.get());
    const bool at_rounding = i > 0 && solver->root == before;
    if (status == GSL_SUCCESS && (at_rounding || solver->x_upper - solver->x_lower <= tolerance)) {
      return solver->root;
    }
  }
  return kNan;
}

double FindMinimum(const ScalarFunction& f, double low, double middle, double high) {
  ReportErrorsByStatus();
  ScalarFunction callable = std::cref(f);
  gsl_function function = Adapt(callable);
  const auto solver = Own(gsl_min_fminimizer_alloc(gsl_min_fminimizer_brent),  //
                          gsl_min_fminimizer_free);
  int status = gsl_min_fminimizer_set(solver.get(), &function, middle, low, high);
  if (status != GSL_SUCCESS) return middle;
  for (int i = 0; i < kMostIterations && status == GSL_SUCCESS; ++i) {
    status = gsl_min_fminimizer_iterate(solver.get());
    if (gsl_min_test_interval(solver->x_lower, solver->x_upper, 1e-7, 1e-7) == GSL_SUCCESS) break;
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
  ReportErrorsByStatus();
  return gsl_sf_hzeta(exponent, first);
}

double ScaledBesselK0(double x) {
  ReportErrorsByStatus();
  return gsl_sf_bessel_K0_scaled(x);
}

double ScaledBesselK1(double x) {
  ReportErrorsByStatus();
  return gsl_sf_bessel_K1_scaled(x);
}

double NormalHazard(double x) {
  ReportErrorsByStatus();
  return gsl_sf_hazard(x);
}

double LogNormalTail(double x) {
  return gsl_sf_log_erfc(x / std::numbers::sqrt2) - std::numbers::ln2;
}

double StudentQuantile(double upper_tail, double degrees_of_freedom) {
  ReportErrorsByStatus();
  return gsl_cdf_tdist_Qinv(upper_tail, degrees_of_freedom);
}

}  // namespace replicurve
