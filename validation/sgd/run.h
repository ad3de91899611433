#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/threads/in_order.h"
#include "replicurve/problem.h"

namespace replicurve {

// One run of SGD. It serves all the problems that differ only in their steps and their average.
class SgdRun {
 public:
  // The columns of a run's state. The sums of iterates follow.
  static constexpr Eigen::Index kWeights = 0;
  static constexpr Eigen::Index kVelocity = 1;

  // Adds the gradient of a new batch to the velocity.
  using AddGradient = std::function<void()>;

  // Takes a problem's position and its student. The weights are not finite if the run blew up.
  using Report = std::function<void(std::size_t, const Eigen::VectorXd&)>;

  // Throws InputError unless each problem has a whole number of steps and a whole batch size.
  [[nodiscard]] static std::vector<SgdRun> ForAll(std::span<const Problem> problems);

  [[nodiscard]] const Problem& problem() const { return problem_; }  // That with most steps.
  [[nodiscard]] const Sgd& sgd() const { return *problem_.sgd(); }
  [[nodiscard]] Eigen::Index state_columns() const { return columns_; }

  // Throws InputError if the run would take hours, at so many operations a step.
  void RequireFeasible(double work_per_step) const;

  // The state starts with the first weights, and zeros.
  void Follow(Eigen::MatrixXd& state, const AddGradient& add_gradient, const Report& report,
              const StopPoint& stop_point) const;

 private:
  struct Stop {
    std::size_t position;
    std::int64_t steps;
    std::int64_t averaged;  // 0 for the last iterate alone.
    Eigen::Index column;    // Of the sum of those.
  };

  void Add(std::size_t position, const Problem& problem);

  Problem problem_;
  std::vector<Stop> stops_;
  Eigen::Index columns_ = 2;
};

}  // namespace replicurve
