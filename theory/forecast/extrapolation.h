#pragma once

#include <array>
#include <optional>
#include <vector>

#include "theory/forecast/decay_laws.h"
#include "theory/real_data/basis.h"

namespace replicurve {

// Ridge regression depends on the data through three functions of the resolution t:
//
//   samples = df1 + ridge / t,   test_mse = bias / (1 - df2 / samples).
//
// A pilot shows them down to some t, and this continues them (docs/forecast.md). Ridges are in the
// basis's unit.
class Extrapolation {
 public:
  enum class Outlook { kLikely, kHopeful, kWary };  // The last two bound a 90% interval.

  // `most_modes` is the features' rank on the whole population, and may be infinite.
  Extrapolation(const PoolBasis& basis, double most_modes, int threads);

  struct Point {
    double ridge;
    double test_mse;
    double df1;
    double gain = 0;  // How much of the fall in ln(test_mse) is extrapolated.
  };

  // Without a ridge, at the best one.
  [[nodiscard]] Point At(double samples, std::optional<double> ridge, Outlook outlook) const;

  // For a size within the pilot, by the spectral method alone.
  [[nodiscard]] Point BestWithin(double samples) const;

  // The last bias is estimated from the N - df2 degrees of freedom that the fit leaves. This is the
  // factor by which its standard error exceeds that of a mean of N points.
  [[nodiscard]] double NoiseInBias() const { return std::sqrt(1 + last_coupling_); }

  [[nodiscard]] bool has_signal() const { return has_signal_; }

 private:
  // The pilot's leave-one-out error at one ridge.
  struct Observed {
    double dimension;
    double resolution;
    double dimension_slope;
    double mse;
    double coupling;
    double bias;
    double significance;  // Of the bias's fall from its start, in standard errors.
  };

  struct Node {
    double df1;
    double df2;
    double log_resolution;
    double bias;  // Before the law.
  };

  void Observe(const PoolBasis& basis, int threads);
  [[nodiscard]] std::size_t ReliableCount() const;
  void FitLaws(double most_modes);
  void Extend(double dimension_slope, double most_modes);
  [[nodiscard]] Node NodeFor(double samples, double ridge) const;

  double size_;

  // With infinitely many modes the law is that of the learning curve at the best ridge, which also
  // feels what Gaussian equivalence misses. With a finite number, that curve's slope is largely
  // the variance's, and the law is the bias's alone.
  bool follows_curve_;

  std::vector<Observed> observed_;
  std::vector<Node> nodes_;
  std::array<CurveLaw, 3> curve_laws_;  // By outlook.
  std::array<BiasLaw, 3> bias_laws_;
  bool has_signal_;
  double last_coupling_;
};

}  // namespace replicurve
