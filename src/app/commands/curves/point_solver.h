#pragma once

#include <optional>
#include <vector>

#include "app/commands/curves/plan.h"
#include "app/parameters/grid.h"
#include "base/numbers.h"
#include "replicurve/solver.h"

namespace replicurve {

// What a row of SGD has beside its solution. Those that do not apply are NaN.
struct SgdDetails {
  double steps = kNan;
  double largest_stable_step = kNan;  // If the step is not stable.
  double exponent = kNan;             // Under a budget C: -d ln excess_mse / d ln C,
  double width_exponent = kNan;       // and d ln width / d ln C.
};

// Completes a problem with what a point leaves open (its size, the best hyperparameters or width),
// and solves it. One serves points that share their source's sweeps.
class PointSolver {
 public:
  PointSolver(const Plan& plan, const Grid& grid, const Spectrum& inputs,
              std::optional<RandomFeatures> features, std::size_t first_point);

  [[nodiscard]] Solution Solve(std::size_t point, Problem& problem);

  // Of the last point. A best value is NaN if its search failed.
  [[nodiscard]] double best(Hyperparameter parameter) const;
  [[nodiscard]] double width() const { return features_ ? features_->width : 0; }
  [[nodiscard]] SgdDetails DetailsOfSgd(std::size_t point, const Problem& problem,
                                        const Solution& solution);

 private:
  void SetWidth(double width);  // Or the nearest, if it sets a whole number of modes.
  [[nodiscard]] double WidestFeatures() const;
  [[nodiscard]] Status FindSize(std::size_t point, Problem& problem);
  [[nodiscard]] Solution SolveAtSize(std::size_t point, Problem& problem);
  [[nodiscard]] SampleSize StepsForTarget(std::size_t point, Problem problem);
  [[nodiscard]] Solution SolveSplit(std::size_t point, Problem problem, double budget,
                                    double width);
  [[nodiscard]] double BestWidth(std::size_t point, const Problem& problem);
  [[nodiscard]] double LocalExponent(const Problem& problem);

  const Plan& plan_;
  const Grid& grid_;
  std::size_t first_point_;
  const Grid::Axis& size_;
  const Grid::Axis* ratio_;
  const Grid::Axis* input_noise_;
  const Grid::Axis* dropout_;
  const Spectrum& inputs_;
  std::optional<RandomFeatures> features_;
  Spectrum spectrum_;
  std::optional<Solver> solver_;
  std::vector<const Grid::Axis*> searched_;  // Those that ask for the best at some point.
  std::vector<Hyperparameter> open_;         // Those that do at this point.
  std::vector<double> best_;                 // Their values.
  double added_ridge_ = 0;                   // By input noise and dropout.
};

}  // namespace replicurve
