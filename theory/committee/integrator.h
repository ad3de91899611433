#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace replicurve {

// Follows dy/dt = f(y) from t = 0, with two of GSL's adaptive rules. Prince and Dormand's explicit
// rule of order 8 serves while y changes quickly. Its steps cannot outgrow the fastest decay, so on
// long, slow stretches Bader and Deuflhard's implicit extrapolation takes over.
class Integrator {
 public:
  using Rates = std::function<void(std::span<const double> state, std::span<double> rates)>;

  struct Tolerance {  // A step's error in y_i is at most absolute_i + relative |y_i|.
    std::vector<double> absolute;
    double relative;
  };

  Integrator(Rates rates, std::vector<double> start, double first_step);
  ~Integrator();
  Integrator(const Integrator&) = delete;
  Integrator& operator=(const Integrator&) = delete;

  // Takes one step, which ends at `end` or before. False if no step meets the tolerance.
  [[nodiscard]] bool StepTowards(double end, Tolerance tolerance);

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] std::span<const double> state() const { return state_; }
  [[nodiscard]] double evaluations() const { return evaluations_; }  // Of f.

  // Whether y has stayed within the tolerance while the time doubled, late in the integration.
  [[nodiscard]] bool at_rest() const { return at_rest_; }

 private:
  struct Gsl;

  [[nodiscard]] bool Evaluate(const double* state, double* rates);
  [[nodiscard]] bool FindJacobian(const double* state, double* jacobian);
  void WatchForRest();

  Rates rates_;
  std::vector<double> state_;
  Tolerance tolerance_{};
  double time_ = 0;
  double evaluations_ = 0;
  double explicit_step_;
  double implicit_step_ = 0;
  double explicit_until_ = 0;  // After an implicit step that did not pay.

  std::vector<double> jacobian_;  // By rows.
  std::vector<double> jacobian_state_;

  std::vector<double> marked_state_;
  double marked_time_ = 0;
  bool at_rest_ = false;

  std::unique_ptr<Gsl> gsl_;
};

}  // namespace replicurve
