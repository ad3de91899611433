#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

#include "base/threads/in_order.h"
#include "replicurve/quantities.h"
#include "validation/data/gaussian_features.h"

namespace replicurve {

// A ridge this many times an eigenvalue acts as an infinite one.
inline constexpr double kOverwhelmingRidge = 1e100;

// What one trial measured of a student; empty if its training did not converge.
using Outcome = std::optional<Quantities<double>>;

struct Students {
  std::vector<Outcome> outcomes;  // By problem.

  // For ridge regression, a column a problem: student minus teacher in whitened coordinates.
  Eigen::MatrixXd deviations;

  void serialize(auto& archive) { archive(outcomes, deviations); }
};

// Trainers take a loss on classes as a function of the margin.
[[nodiscard]] inline std::vector<Problem> WithLossesOnMargins(std::vector<Problem> problems) {
  for (Problem& problem : problems) {
    if (problem.teacher.classifies()) problem.loss = problem.loss.OnMargins();
  }
  return problems;
}

// Trains a student for each of an experiment's problems, on leading parts of one sample.
class Trainer {
 public:
  virtual ~Trainer() = default;

  // An upper bound on what one call of Train allocates, its sample included.
  [[nodiscard]] virtual double Bytes() const = 0;

  [[nodiscard]] virtual Students Train(const GaussianFeatures& features, RandomStream& random,
                                       const StopPoint& stop_point) const = 0;
};

}  // namespace replicurve
