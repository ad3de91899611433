#include "app/commands/curves/negative_ridge_note.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/parameters/problem_options.h"
#include "replicurve/solver.h"

namespace replicurve {

void NoteNegativeRidge(const Source& source, const Prediction& prediction,
                       std::vector<std::string>& notes) {
  constexpr double kNoticeableGain = 0.01;
  const auto ridges = prediction.best.find(Hyperparameter::kRidge);
  if (ridges == prediction.best.end() || prediction.fixed.negative_ridge ||
      !prediction.widths.empty())
    return;
  const ProblemGrid problems(prediction.fixed, prediction.grid);
  const Problem widest = problems.Widest();
  if (!widest.IsRidgeRegression() || std::isfinite(widest.time())) return;
  std::vector<std::size_t> stopped;
  for (std::size_t point = 0; point < prediction.grid.size(); ++point) {
    if (ridges->second[point] == 0 && std::isfinite(prediction.samples[point]))
      stopped.push_back(point);
  }

  // A few evenly spread points are tried. They are fewer where each needs a slow search, or a
  // kernel's spectrum of its own.
  const bool slow = widest.shift || widest.ensemble > 1 ||
                    (source.architecture().has_kernel() && prediction.blocks() > 1);
  const std::size_t tries = std::min<std::size_t>(stopped.size(), slow ? 2 : 12);
  for (std::size_t i = 0; i < tries; ++i) {
    const std::size_t point = stopped[(2 * i + 1) * stopped.size() / (2 * tries)];
    Problem problem = problems.At(point);
    problem.samples = prediction.samples[point];
    problem.ridge = 0;
    problem.negative_ridge = true;
    const Spectrum spectrum = source.At(prediction.grid, point);
    if (problem.samples >= spectrum.rank()) continue;
    Solver solver(spectrum);
    const double at_zero = ErrorOf(problem, solver.Solve(problem));
    problem.ridge = solver.Best(problem, Hyperparameter::kRidge);
    const double gain =
        problem.ridge < 0 ? 1 - ErrorOf(problem, solver.Solve(problem)) / at_zero : 0;
    if (!(gain > kNoticeableGain)) continue;
    return notes.push_back(
        fmt::format("the best ridge stops at 0, but a negative one does better: at {}, a ridge of "
                    "{:.4g} lowers the error by {:.1f}%; --negative-ridge admits it",
                    prediction.Describe(point), problem.ridge, 100 * gain));
  }
}

}  // namespace replicurve
