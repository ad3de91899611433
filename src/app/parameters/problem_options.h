#pragma once

#include <string>
#include <vector>

#include "app/parameters/options.h"
#include "replicurve/problem.h"

// From the parameters to the problem.
namespace replicurve {

// The teacher where none is named: one of classes if any of the losses needs them.
[[nodiscard]] std::string DefaultTeacher(const Options& options, double start = 1);

// Here and above, parameters of --set that ask for the best are at `start`.
[[nodiscard]] Loss LossOf(const Options& options, double start = 1);

// The parts of a problem that do not sweep: the loss, the teacher's kind, the kind of student.
[[nodiscard]] Problem FixedPartOf(const Options& options);

// Throws InputError if those parts do not combine, whatever the source and the numbers.
void CheckFixedPart(const Options& options);

// The sweeps in `outer`, followed by those of every parameter that has a place in the problem. The
// ones in `innermost` come last and in that order, which fixes the order of the rows.
[[nodiscard]] Sweeps ProblemSweeps(const Options& options, Sweeps outer, Parameters innermost);

// Fills in a problem's numbers at the points of a grid.
class ProblemGrid {
 public:
  ProblemGrid(Problem fixed, const Grid& grid);

  // A parameter whose best value is asked for is 1 until a search finds that.
  void MoveTo(std::size_t point, Problem& problem) const;
  [[nodiscard]] Problem At(std::size_t point) const;

  // Has every feature that some point has, and so all the columns.
  [[nodiscard]] Problem Widest() const;

 private:
  Problem fixed_;
  std::vector<const Grid::Axis*> axes_;  // Those that have a place in the problem.
};

}  // namespace replicurve
