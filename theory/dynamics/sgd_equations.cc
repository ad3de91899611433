// In one pass a mode of power p has the mean square error (p N + k L) / (D - k), where L is the
// test error (Bordelon and Pehlevan 2022).
//
// In many passes the student is that of full-batch descent, plus the response to the noise of the
// batches. That noise has the covariance L H / b, where L is now the training error and H the
// covariance of the sample (Paquette et al. 2021). A mode of H responds by L k / D. What one pass
// has beyond that is added, with the modes of the features:
//
//   p W k / (D - k) + L [k / (D - k) - k / D],
//   W = [eta^2 N / D + 2 decay eta (1 - mu x) / M + decay^2 / (1 - x)] / (eta + decay)^2.
//
// W is the square of the share of a mode that full-batch descent still misses.

#include "theory/dynamics/sgd_equations.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "base/numbers.h"
#include "theory/dynamics/sample_edges.h"
#include "theory/ridge/resolution.h"

namespace replicurve {
namespace {

Complex OffAxis(Complex z) { return {z.real(), std::max(std::abs(z.imag()), kOffAxis * Size(z))}; }

ComplexSums Conjugated(const ComplexSums& sums) {
  return {conj(sums.modes_h), conj(sums.modes_hg), conj(sums.power_g), conj(sums.power_hg)};
}

bool Counts(const ModeErrors::Fraction& fraction, Resolvents::Weight on) {
  return fraction.weight == Resolvents::kPower || fraction.weight == Resolvents::kModes ||
         fraction.weight == on;
}

}  // namespace

StepVariable::StepVariable(Complex its_s) : s(its_s), x(std::exp(-s)) {
  const double half_sine = std::sin(s.imag() / 2);
  one_minus_x = {2 * Square(half_sine) - std::expm1(-s.real()) * std::cos(s.imag()), -x.imag()};
}

Resolvents Resolvents::Conjugate() const {
  return {conj(t),
          {conj(sums[0]), conj(sums[1]), conj(sums[2]), conj(sums[3])},
          conj(power_slope),
          conj(labels)};
}

ComplexSum ModeErrors::Total(Resolvents::Weight on) const {
  ComplexSum total;
  for (const Fraction& one : fractions) {
    if (Counts(one, on)) total = total + one.coefficient * one.sum;
  }
  return total;
}

// Only a fraction of the power can have the very same pole.
ComplexSum ModeErrors::TotalOver(const Resolvents& pole, Resolvents::Weight on) const {
  ComplexSum total;
  for (const Fraction& one : fractions) {
    if (!Counts(one, on)) continue;
    if (one.t == pole.t) {
      total = total + one.coefficient * pole.power_slope;
      continue;
    }
    const ComplexSum change = one.coefficient * one.sum - one.coefficient * pole.sums[one.weight];
    total = total + change * (1.0 / (pole.t - one.t));
  }
  return total;
}

// The sums at the roots of D - k and, in many passes, of D; and the fractions for a unit of L.
struct SgdEquations::Feedbacks {
  std::array<Root, 2> noisy_roots;
  std::array<Root, 2> clean_roots;
  std::array<Resolvents, 2> noisy;
  std::array<Resolvents, 2> clean;
  ModeErrors per_unit;
};

SgdEquations::SgdEquations(Spectrum spectrum, const Problem& problem)
    : spectrum_(std::move(spectrum)),
      problem_(problem),
      h_(sgd().step_size),
      mu_(sgd().momentum),
      decay_(problem.ridge / problem.samples) {}

Complex SgdEquations::OneMinusMuX(const StepVariable& at, int power) const {
  const double factor = power == 1 ? mu_ : mu_ * mu_;
  return (1 - mu_) * (power == 1 ? 1 : 1 + mu_) + factor * at.one_minus_x;
}

Complex SgdEquations::N(const StepVariable& at, Complex y) const {
  return OneMinusMuX(at) * OneMinusMuX(at, 2) + 2 * mu_ * at.x * y;
}

Complex SgdEquations::NoiseFactor(const StepVariable& at) const {
  return at.x * (1.0 + mu_ * at.x) * (h_ * h_ / sgd().batch);
}

Complex SgdEquations::Lag(const StepVariable& at) const {
  return at.one_minus_x * OneMinusMuX(at) / (h_ * at.x);
}

// The smaller root comes first.
std::array<SgdEquations::Root, 2> SgdEquations::RootsWithNoise(const StepVariable& at) const {
  const Complex damping = OneMinusMuX(at);
  const Complex noise = at.x * (1.0 + mu_ * at.x) / sgd().batch;
  const double ridge = h_ * decay_;
  const Complex constant = damping * at.one_minus_x * OneMinusMuX(at, 2) - noise * Square(ridge);
  const Complex half_linear = damping * at.x * (1 + mu_) + noise * ridge;
  const Complex quadratic = damping * at.x + noise;  // With the opposite sign.
  const Complex root =
      half_linear * std::sqrt(1.0 + constant * quadratic / (half_linear * half_linear));
  return {{{-constant / (half_linear + root), 2 * h_ * root},
           {(half_linear + root) / quadratic, -2 * h_ * root}}};
}

std::pair<double, double> SgdEquations::StableEigenvalues(const StepVariable& at) const {
  const auto [low, high] = RootsWithNoise(at);
  if (low.y.imag() != 0) return {kNan, kNan};
  return {low.y.real() / h_ - decay_, high.y.real() / h_ - decay_};
}

// At t = 0, which only the load needs, the power's sum is left out.
Resolvents SgdEquations::OfFeatures(Complex t) const {
  if (t == 0.0) return {};
  if (Size(t) < spectrum_.finest_resolution()) return {t, {kNan, kNan}};
  const Complex above = OffAxis(t);
  const ComplexSums sums = spectrum_.Sums(above);
  const Complex inverse = 1.0 / above;
  Resolvents found{.sums = {sums.power_g * inverse, -above * sums.modes_h},
                   .power_slope = (sums.power_g - sums.power_hg) * inverse * inverse};
  if (t.imag() < 0) found = found.Conjugate();
  found.t = t;
  return found;
}

FlowTerm SgdEquations::RidgeAt(Complex z) const {
  const auto [t, sums] = SolveComplexResolution(spectrum_, problem_.samples, OffAxis(z));
  const Complex own = z.imag() < 0 ? conj(t) : t;
  return {.t = own, .residual_share = z / own, .sums = z.imag() < 0 ? Conjugated(sums) : sums};
}

FlowTerm SgdEquations::RidgeTerm(const StepVariable& at) const {
  const Complex lag = Lag(at);
  FlowTerm term = RidgeAt(decay_ + lag);
  term.position = lag;
  return term;
}

Resolvents SgdEquations::OfSample(Complex z) const {
  Resolvents found = OfFeatures(z);
  if (z == 0.0) {
    const double t = SolveResolution(spectrum_, problem_.samples, 0).t;
    found.sums[Resolvents::kOnTest] = -t * problem_.samples;
    return found;
  }
  const FlowTerm ridge = RidgeAt(z);
  found.sums[Resolvents::kOnTest] = -ridge.t * ridge.sums.modes_h;
  found.sums[Resolvents::kOnSample] = -z * ridge.sums.modes_h;
  found.labels = (problem_.noise + ridge.sums.power_g) / ridge.t;
  return found;
}

Resolvents SgdEquations::AtRootOfM(const StepVariable& at) const {
  return one_pass() ? OfFeatures(Lag(at)) : OfSample(decay_ + Lag(at));
}

// D vanishes where M does at w = sqrt(x) or at w = -sqrt(x).
SgdEquations::Feedbacks SgdEquations::FeedbacksAt(const StepVariable& at) const {
  Feedbacks poles{.noisy_roots = RootsWithNoise(at)};
  const Complex noise = NoiseFactor(at);
  for (const std::size_t i : {0, 1}) {
    poles.noisy[i] = OfFeatures(decay_ - poles.noisy_roots[i].y / h_);
    poles.per_unit.Add(poles.noisy[i], Resolvents::kModes,
                       OneTerm(noise / poles.noisy_roots[i].slope));
    if (one_pass()) continue;
    const StepVariable w(at.s / 2.0 + Complex(0, i == 0 ? 0 : std::numbers::pi));
    const Complex lag = Lag(w);
    poles.clean_roots[i] = {-h_ * lag, 2 * h_ * OneMinusMuX(at) * w.x * (1.0 + mu_ * at.x)};
    poles.clean[i] = OfSample(decay_ + lag);
    const Complex response = noise / poles.clean_roots[i].slope;
    poles.per_unit.Add(poles.clean[i], Resolvents::kModes, OneTerm(-response));
    poles.per_unit.Add(poles.clean[i], Resolvents::kOnTest, OneTerm(response));
    poles.per_unit.Add(poles.clean[i], Resolvents::kOnSample, OneTerm(response));
  }
  return poles;
}

ComplexSum SgdEquations::Feedback(const StepVariable& at, Resolvents::Weight on) const {
  return FeedbacksAt(at).per_unit.Total(on);
}

// Adds p W k / (D - k), and returns the training error of full-batch descent, which sums W over the
// labels. W has no pole at eta = -decay.
ComplexSum SgdEquations::AddTeacherInManyPasses(const StepVariable& at, const Feedbacks& poles,
                                                ModeErrors& errors) const {
  const Complex noise = NoiseFactor(at);
  const Complex damping = OneMinusMuX(at);
  const Complex lag = Lag(at);
  const auto squared = [](Complex z) { return z * z; };
  ComplexSum full_batch;
  for (const std::size_t i : {0, 1}) {
    const Root& clean = poles.clean_roots[i];
    const ComplexSum residue =
        OneTerm(squared(h_ * poles.clean[i].t / clean.y) * N(at, clean.y) / clean.slope);
    full_batch = full_batch + residue * poles.clean[i].labels;
    errors.Add(poles.clean[i], Resolvents::kPower, residue * -1.0);

    const auto [y, slope] = poles.noisy_roots[i];
    const Complex eta = -poles.noisy[i].t;
    const ComplexSum of_ridge = OneTerm(2 * decay_ * eta * damping / (at.x * (y + h_ * lag))) +
                                OneTerm(Square(decay_) / at.one_minus_x);
    errors.Add(poles.noisy[i], Resolvents::kPower,
               (OneTerm(N(at, y)) + of_ridge * noise) * (squared(h_ * eta / y) / slope));
  }
  if (decay_ == 0) return full_batch;
  const Resolvents root = AtRootOfM(at);
  const Complex y = -h_ * lag;
  const ComplexSum residue = OneTerm(-2 * decay_ * root.t * damping / (h_ * at.x * lag * lag));
  const auto& [first, second] = poles.noisy_roots;
  const Complex noisy = first.slope / h_ * (y - first.y) * (y - second.y) / (first.y - second.y);
  errors.Add(root, Resolvents::kPower, residue * (noise * squared(root.t) / noisy));
  return full_batch + residue * root.labels;
}

ModeErrors SgdEquations::ErrorsAt(const StepVariable& at) const {
  const Feedbacks poles = FeedbacksAt(at);
  ModeErrors errors;
  ComplexSum source = OneTerm(problem_.noise / at.one_minus_x);
  if (one_pass()) {
    for (const std::size_t i : {0, 1}) {
      const auto [y, slope] = poles.noisy_roots[i];
      errors.Add(poles.noisy[i], Resolvents::kPower, OneTerm(N(at, y) / slope));
    }
  } else {
    source = AddTeacherInManyPasses(at, poles, errors);
  }
  const ComplexSum loss = (source + errors.Total(Resolvents::kOnSample)) /
                          (OneTerm(1) - poles.per_unit.Total(Resolvents::kOnSample));
  for (ModeErrors::Fraction fraction : poles.per_unit.fractions) {
    fraction.coefficient = loss * fraction.coefficient.value;
    errors.fractions.push_back(fraction);
  }
  return errors;
}

}  // namespace replicurve
