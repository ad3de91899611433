// The two rules used here return a failed step as a code. GSL's multistep rules would be cheaper,
// but after rejected steps their check of the order can call the handler that aborts.

#include "theory/committee/integrator.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace replicurve {
namespace {

// Evaluations of f in a step of each rule. The implicit one also needs a Jacobian.
constexpr double kExplicitWork = 14;
constexpr double kImplicitWork = 140;

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

}  // namespace

struct Integrator::Gsl {
  gsl_odeiv2_system system;
  Owned<gsl_odeiv2_evolve> evolve{gsl_odeiv2_evolve_alloc(system.dimension),
                                  gsl_odeiv2_evolve_free};
  Owned<gsl_odeiv2_step> explicit_rule{
      gsl_odeiv2_step_alloc(gsl_odeiv2_step_rk8pd, system.dimension), gsl_odeiv2_step_free};
  Owned<gsl_odeiv2_step> implicit_rule{nullptr, gsl_odeiv2_step_free};  // Large, and seldom needed.
};

Integrator::Integrator(Rates rates, std::vector<double> start, double first_step)
    : rates_(std::move(rates)),
      state_(std::move(start)),
      explicit_step_(first_step),
      marked_state_(state_) {
  const auto function = [](double /*time*/, const double* state, double* found, void* self) -> int {
    return static_cast<Integrator*>(self)->Evaluate(state, found) ? GSL_SUCCESS : GSL_EDOM;
  };
  const auto jacobian = [](double /*time*/, const double* state, double* by_state, double* by_time,
                           void* self) -> int {
    auto& integrator = *static_cast<Integrator*>(self);
    std::fill_n(by_time, integrator.state_.size(), 0);
    return integrator.FindJacobian(state, by_state) ? GSL_SUCCESS : GSL_EDOM;
  };
  gsl_ = std::make_unique<Gsl>(Gsl{{function, jacobian, state_.size(), this}});
}

Integrator::~Integrator() = default;

// After a value that is not finite, GSL tries half the step.
bool Integrator::Evaluate(const double* state, double* rates) {
  ++evaluations_;
  rates_({state, state_.size()}, {rates, state_.size()});
  return std::all_of(rates, rates + state_.size(), [](double x) { return std::isfinite(x); });
}

// By central differences. The rule's order does not depend on the Jacobian, only its stability, so
// one from nearby serves.
bool Integrator::FindJacobian(const double* state, double* jacobian) {
  constexpr double kDifference = 1e-5;
  const std::size_t size = state_.size();
  const auto is_near = [](double x, double y) { return std::abs(x - y) <= kDifference; };
  if (!std::ranges::equal(std::span(state, size), jacobian_state_, is_near)) {
    jacobian_state_.clear();
    jacobian_.resize(size * size);
    std::vector<double> moved(state, state + size);
    std::vector<double> above(size);
    std::vector<double> below(size);
    for (std::size_t j = 0; j < size; ++j) {
      const double difference = kDifference * std::sqrt(1 + std::abs(state[j]));
      moved[j] = state[j] + difference;
      if (!Evaluate(moved.data(), above.data())) return false;
      moved[j] = state[j] - difference;
      if (!Evaluate(moved.data(), below.data())) return false;
      moved[j] = state[j];
      for (std::size_t i = 0; i < size; ++i)
        jacobian_[i * size + j] = (above[i] - below[i]) / (2 * difference);
    }
    jacobian_state_ = std::move(moved);
  }
  std::ranges::copy(jacobian_, jacobian);
  return true;
}

void Integrator::WatchForRest() {
  constexpr double kLate = 100;  // In explicit steps.
  if (time_ < 2 * marked_time_) return;
  at_rest_ = marked_time_ > kLate * explicit_step_;
  for (std::size_t i = 0; at_rest_ && i < state_.size(); ++i) {
    at_rest_ = std::abs(state_[i] - marked_state_[i]) <=
               tolerance_.absolute[i] + tolerance_.relative * std::abs(state_[i]);
  }
  marked_time_ = time_;
  marked_state_ = state_;
}

bool Integrator::StepTowards(double end, Tolerance tolerance) {
  tolerance_ = std::move(tolerance);
  const Owned<gsl_odeiv2_control> control(
      gsl_odeiv2_control_scaled_new(1, tolerance_.relative, 1, 0, tolerance_.absolute.data(),
                                    state_.size()),
      gsl_odeiv2_control_free);
  const auto step_by = [&](gsl_odeiv2_step* rule, double& step) {
    return gsl_odeiv2_evolve_apply(gsl_->evolve.get(), control.get(), rule, &gsl_->system, &time_,
                                   end, &step, state_.data()) == GSL_SUCCESS;
  };
  // An implicit step pays if it is longer than this. It can hope for a good share of the time.
  const double paying =
      explicit_step_ * (kImplicitWork + 2 * static_cast<double>(state_.size())) / kExplicitWork;
  if (time_ >= explicit_until_ && std::min(end - time_, time_ / 4) > paying) {
    if (!gsl_->implicit_rule)
      gsl_->implicit_rule.reset(gsl_odeiv2_step_alloc(gsl_odeiv2_step_bsimp, state_.size()));
    implicit_step_ = std::max(implicit_step_, 2 * paying);
    if (!step_by(gsl_->implicit_rule.get(), implicit_step_)) return false;
    if (implicit_step_ < paying) explicit_until_ = 1.5 * time_;
  } else if (!step_by(gsl_->explicit_rule.get(), explicit_step_)) {
    return false;
  }
  WatchForRest();
  return true;
}

}  // namespace replicurve
