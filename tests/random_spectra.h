#pragma once

#include <cmath>
#include <random>
#include <vector>

#include "replicurve/spectrum.h"

namespace replicurve::testing {

// Seeded inputs for property tests.
class RandomSpectra {
 public:
  explicit RandomSpectra(unsigned seed) : engine_(seed) {}

  // 10^x, with x uniform.
  double Decades(double low, double high) {
    return std::pow(10, low + (high - low) * std::ldexp(static_cast<double>(engine_()), -32));
  }

  // Unsorted, with eigenvalues anywhere in this many decades below 1.
  std::vector<Level> Levels(int count, double decades) {
    std::vector<Level> levels(count);
    for (Level& level : levels) {
      level = {Decades(-decades, 0), Decades(-8, 0), std::floor(Decades(0, 2))};
    }
    return levels;
  }

 private:
  std::mt19937 engine_;
};

}  // namespace replicurve::testing
