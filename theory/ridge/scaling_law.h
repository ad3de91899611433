#pragma once

#include <string_view>

namespace replicurve {

// How the excess error of ridge regression falls on an infinite power law, far along one parameter.
struct ScalingLaw {
  double exponent;
  std::string_view regime;
};

struct PowerLawProblem {
  double eigenvalue_decay;
  double power_decay;
  bool noisy;
  enum class Ridge { kZero, kFixed, kOptimal } ridge;  // The last also stands for the best time.
  bool bounded;  // By a finite width or training time, other than the parameter that grows.
};

// `along` is "samples", "width" or "time". The last two take the samples to be plentiful.
[[nodiscard]] ScalingLaw PredictScaling(const PowerLawProblem& problem, std::string_view along);

}  // namespace replicurve
