#pragma once

#include <array>
#include <string_view>

#include "replicurve/simulation.h"
#include "replicurve/square_loss.h"

namespace replicurve {

// A column of results: where the theory has it, and where the simulation does.
struct Quantity {
  using Theory = double SquareLossSolution::*;

  std::string_view column;
  Theory theory;
  Estimate Measurement::*measured = nullptr;
  Theory shift_scale = nullptr;  // Its finite-size shift is of the order of this / spare_samples.
};

inline constexpr auto kQuantities = [] {
  using S = SquareLossSolution;
  using M = Measurement;
  return std::to_array<Quantity>({
      {"test_mse", &S::test_mse, &M::test_mse, &S::test_mse},
      {"excess_mse", &S::excess_mse, &M::excess_mse, &S::test_mse},
      {"train_mse", &S::train_mse, &M::train_mse, &S::train_mse},
      {"bias", &S::bias, &M::bias, &S::test_mse},
      {"variance", &S::variance, &M::variance, &S::test_mse},
      {"free_energy", &S::free_energy, &M::free_energy, &S::free_energy},
      {"kappa", &S::kappa},
      {"gamma", &S::gamma},
      {"effective_dimension", &S::effective_dimension},
  });
}();

}  // namespace replicurve
