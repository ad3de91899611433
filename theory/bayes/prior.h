#pragma once

#include "replicurve/problem.h"

namespace replicurve {

// The posterior after seeing each whitened teacher weight through Gaussian noise of precision q^.
struct WeightPosterior {
  double q = 0;            // The variance of the posterior mean's output.
  double mmse = 0;         // signal - q
  double information = 0;  // Between the weights and what was seen, in nats.
};

// Without a prior of its own, each weight is Gaussian with the power of its mode.
class BayesPrior {
 public:
  BayesPrior(const Spectrum& spectrum, const Teacher& teacher);

  [[nodiscard]] WeightPosterior At(double q_hat) const;

  // Of Spectrum::TeacherAsPrior.
  [[nodiscard]] double Resolution(double q_hat) const { return unit_ / q_hat; }

  // Those on modes with power. They may be few although the features are infinitely many.
  [[nodiscard]] double unknown_weights() const { return matched_.rank(); }

  // The q^ at which the strongest and the weakest weights have a signal-to-noise ratio of 1.
  [[nodiscard]] double first_scale() const {
    return unit_ / matched_.largest_eigenvalue() * density_;
  }
  [[nodiscard]] double last_scale() const {
    return unit_ / matched_.smallest_eigenvalue() * density_;
  }
  [[nodiscard]] double largest_q_hat() const { return unit_ / matched_.finest_resolution(); }

 private:
  Spectrum matched_;
  double unit_;
  Prior prior_;
  double density_;
};

}  // namespace replicurve
