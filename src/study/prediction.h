#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "replicurve/problem.h"
#include "replicurve/square_loss.h"
#include "study/grid.h"
#include "study/source.h"

namespace replicurve {

// What `predict` and `validate` are asked.
struct Plan {
  Plan(const Options& options, const Source& source);

  std::vector<NamedSweep> sweeps;   // The source's first, the size's last.
  std::vector<std::size_t> levels;  // Of --by-mode, from 0.
  bool whole_samples;
  int threads;
};

struct Point {
  Problem problem;  // With the best ridge and the target's size filled in.
  SquareLossSolution theory;
  double label_variance = 0;
};

// The theory at every point of a plan. Consecutive points share a spectrum, in blocks.
struct Prediction {
  Prediction(const Plan& plan, const Source& source);

  [[nodiscard]] std::size_t blocks() const { return grid.size() / block_size; }

  // As "samples = 100, ridge = 0.1".
  [[nodiscard]] std::string Describe(std::size_t point) const;

  Grid grid;
  std::size_t block_size;
  std::vector<Point> points;
  std::vector<std::size_t> levels;          // The plan's.
  std::vector<std::vector<Level>> watched;  // Those levels, in each block.
};

}  // namespace replicurve
