#pragma once

#include <memory>

#include "replicurve/problem.h"

namespace replicurve {

// The posterior after seeing each whitened teacher weight through Gaussian noise of precision q^.
struct WeightPosterior {
  double q = 0;            // The variance of the posterior mean's output.
  double mmse = 0;         // signal - q
  double information = 0;  // Between the weights and what was seen, in nats.
  double unlearnable = 0;  // The part of the mmse that no weight can remove.
};

class BayesPrior {
 public:
  virtual ~BayesPrior() = default;

  [[nodiscard]] virtual WeightPosterior At(double q_hat) const = 0;

  // Of a spectrum whose eigenvalues are in proportion to the prior's variances.
  [[nodiscard]] virtual double Resolution(double q_hat) const = 0;

  // Those on modes with power. They may be few although the features are infinitely many.
  [[nodiscard]] virtual double unknown_weights() const = 0;

  // The q^ at which the strongest and the weakest weights have a signal-to-noise ratio of 1.
  [[nodiscard]] virtual double first_scale() const = 0;
  [[nodiscard]] virtual double last_scale() const = 0;
  [[nodiscard]] virtual double largest_q_hat() const = 0;
};

using BayesPriorPointer = std::unique_ptr<const BayesPrior>;

// Without a prior of its own, each weight is Gaussian with the power of its mode.
[[nodiscard]] BayesPriorPointer PriorOf(const Spectrum& spectrum, const Teacher& teacher);

// The same for a spectrum of random features, where those are the modes of their inputs.
[[nodiscard]] BayesPriorPointer PriorThroughFeatures(const Spectrum& features,
                                                     const Teacher& teacher);

}  // namespace replicurve
