#include "theory/dynamics/flow_errors.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/numbers.h"
#include "model/features/spectrum_contents.h"

namespace replicurve {
namespace {

// The quadrature's own error is about this share of the sizes of its terms.
constexpr double kTermError = 4 * kEpsilon;

Complex Mirrored(Complex z, bool mirrored) { return mirrored ? conj(z) : z; }

// `pair(j, l, mirrored)` is the error of term j with term l, or with the conjugate of that.
template <typename Pair>
RoundedErrors SumOverPairs(std::span<const FlowTerm> terms, const Pair& pair) {
  RoundedErrors errors;
  for (std::size_t j = 0; j < terms.size(); ++j) {
    ComplexSum for_excess{};
    ComplexSum for_train{};
    for (std::size_t l = j; l < terms.size(); ++l) {
      const Complex weight = (l == j ? 2.0 : 4.0) * terms[l].weight;
      const Complex residual = weight * terms[l].residual_share;
      for (const bool mirrored : {false, true}) {
        const auto [value, size] = pair(j, l, mirrored);
        for_excess.value += Mirrored(weight, mirrored) * value;
        for_excess.size += Size(weight) * size;
        for_train.value += Mirrored(residual, mirrored) * value;
        for_train.size += Size(residual) * size;
      }
    }
    const auto add = [](Complex weight, const ComplexSum& row, Rounded& sum) {
      sum.value += (weight * row.value).real();
      sum.error += kEpsilon * Size(weight) * row.size;
    };
    add(terms[j].weight, for_excess, errors.excess);
    add(terms[j].weight * terms[j].residual_share, for_train, errors.train);
  }
  return errors;
}

// Adds the error of a power of which each term j misses the share `missed(j)`.
template <typename Missed>
void AddSquare(std::span<const FlowTerm> terms, double power, Complex (*weight)(const FlowTerm&),
               const Missed& missed, Rounded& sum) {
  Rounded share;
  for (std::size_t j = 0; j < terms.size(); ++j) {
    const Complex term = weight(terms[j]) * missed(j);
    share.value += 2 * term.real();
    share.error += 2 * kTermError * Size(term);
  }
  sum.value += power * Square(share.value);
  sum.error += std::abs(power) * share.error * (2 * std::abs(share.value) + share.error);
}

Complex OnNewPoints(const FlowTerm& term) { return term.weight; }
Complex OnTrainingPoints(const FlowTerm& term) { return term.weight * term.residual_share; }

// The part of the training error that is noise not yet fitted.
void AddUnfitted(std::span<const FlowTerm> terms, double noise, RoundedErrors& errors) {
  AddSquare(
      terms, noise, OnTrainingPoints, [](std::size_t /*j*/) { return 1.0; }, errors.train);
}

}  // namespace

// Since t - z = t df1 / n, the excess E - noise needs no subtraction of the noise.
RoundedErrors ErrorsByDifferences(std::span<const FlowTerm> terms, const Problem& problem) {
  const double n = problem.samples;
  struct Factors {
    Complex t;  // Both are times the time.
    Complex fitted_noise;
  };
  std::vector<Factors> factors;
  factors.reserve(terms.size());
  for (const FlowTerm& term : terms) {
    const Complex t = term.t * problem.time();
    factors.push_back({t, t * term.sums.modes_h * (problem.noise / n)});
  }
  const auto alone = [&](const FlowTerm& term) -> ComplexSum {
    const auto& [modes_h, modes_hg, power_g, power_hg] = term.sums;
    const Complex amplification = 1.0 / (term.residual_share + modes_hg / n);
    return {(power_g - power_hg + problem.noise * (modes_h - modes_hg) / n) * amplification,
            (Size(power_g) + problem.noise * Size(modes_h) / n) * Size(amplification)};
  };
  RoundedErrors errors = SumOverPairs(terms, [&](std::size_t j, std::size_t l, bool mirrored) {
    const Complex gap = terms[j].position - Mirrored(terms[l].position, mirrored);
    if (gap == 0.0) return alone(terms[j]);
    const Complex inverse_gap = conj(gap) * (1 / norm(gap));
    const Complex one =
        factors[j].t * Mirrored(terms[l].sums.power_g, mirrored) + factors[j].fitted_noise;
    const Complex other = Mirrored(factors[l].t, mirrored) * terms[j].sums.power_g +
                          Mirrored(factors[l].fitted_noise, mirrored);
    return ComplexSum{(one - other) * inverse_gap, (Size(one) + Size(other)) * Size(inverse_gap)};
  });
  AddUnfitted(terms, problem.noise, errors);
  return errors;
}

RoundedErrors ErrorsByLevels(std::span<const FlowTerm> terms, const Problem& problem,
                             const Spectrum& spectrum) {
  double finest = kInfinity;
  for (const FlowTerm& term : terms) finest = std::min(finest, std::abs(term.t));
  const std::vector<Level> levels = Spectrum::Contents::NodesOf(spectrum, finest);
  if (levels.empty()) return {{kNan, kInfinity}, {kNan, kInfinity}};
  const double unlearnable = spectrum.unlearnable();
  const double n = problem.samples;
  const double noise = problem.noise + unlearnable;
  struct Shares {
    Complex h;
    Complex g;
  };
  std::vector<std::vector<Shares>> shares(terms.size());
  for (std::size_t j = 0; j < terms.size(); ++j) {
    for (const Level& level : levels) {
      const Complex inverse = 1.0 / (level.eigenvalue + terms[j].t);
      shares[j].push_back({level.eigenvalue * inverse, terms[j].t * inverse});
    }
  }
  RoundedErrors errors = SumOverPairs(terms, [&](std::size_t j, std::size_t l, bool mirrored) {
    Complex modes_hh;
    Complex modes_hg;
    Complex power_gg;
    for (std::size_t k = 0; k < levels.size(); ++k) {
      const Complex learned = levels[k].multiplicity * shares[j][k].h;
      const Complex other_g = Mirrored(shares[l][k].g, mirrored);
      modes_hh += learned * Mirrored(shares[l][k].h, mirrored);
      modes_hg += learned * other_g;
      power_gg += levels[k].power * shares[j][k].g * other_g;
    }
    const Complex variance =
        (noise + power_gg) * modes_hh / (n * terms[j].residual_share + modes_hg);
    return ComplexSum{variance, Size(variance)};
  });
  for (std::size_t k = 0; k < levels.size(); ++k) {
    const auto missed = [&](std::size_t j) { return shares[j][k].g; };
    AddSquare(terms, levels[k].power, OnNewPoints, missed, errors.excess);
    AddSquare(terms, levels[k].power, OnTrainingPoints, missed, errors.train);
  }
  errors.excess.value += unlearnable;
  AddUnfitted(terms, noise, errors);
  return errors;
}

}  // namespace replicurve
