#pragma once

#include <vector>

#include "app/parameters/grid.h"
#include "app/parameters/options.h"
#include "replicurve/problem.h"

namespace replicurve {

// Those of these options that are present, as sweeps named for their columns.
[[nodiscard]] std::vector<NamedSweep> SweepsOf(const Options& options,
                                               std::initializer_list<const char*> names);

[[nodiscard]] Loss LossOf(const Options& options);

// The parts of a problem that do not sweep: the loss, the teacher's kind, the kind of student.
[[nodiscard]] Problem FixedPartOf(const Options& options);

// Fills in a problem's numbers at the points of a grid.
class ProblemGrid {
 public:
  ProblemGrid(Problem fixed, const Grid& grid);

  [[nodiscard]] const Problem& fixed() const { return fixed_; }
  void MoveTo(std::size_t point, Problem& problem) const;

  // Has every feature that some point has: each number at its largest, and any time finite.
  [[nodiscard]] Problem Widest() const;

 private:
  using Setter = void (*)(Problem&, double);

  Problem fixed_;
  std::vector<std::pair<const Grid::Axis*, Setter>> setters_;
};

}  // namespace replicurve
