#pragma once

#include <optional>
#include <vector>

#include "replicurve/simulation.h"
#include "validation/sgd/run.h"
#include "validation/train/trainer.h"

namespace replicurve {

// One pass of SGD on Gaussian features. No sample is stored.
class OnePassTrial {
 public:
  // Whether the experiment is one pass, on features that are Gaussian once their weights are drawn.
  [[nodiscard]] static bool Runs(const Experiment& experiment);

  explicit OnePassTrial(const Experiment& experiment);

  [[nodiscard]] double Bytes() const;
  [[nodiscard]] Students Run(RandomStream& random, const StopPoint& stop_point) const;

 private:
  std::vector<SgdRun> runs_;
  std::size_t problems_;
  std::vector<Level> levels_;                  // Of plain features.
  std::optional<GaussianFeatures> projected_;  // Or inputs, with a draw for each random feature.
};

}  // namespace replicurve
