#include "study/prediction.h"

#include <algorithm>
#include <cmath>

#include "replicurve/solver.h"
#include "study/problem_options.h"
#include "support/parallel.h"
#include "support/refuse.h"

namespace replicurve {
namespace {

std::vector<Level> Watch(const Spectrum& spectrum, const std::vector<std::size_t>& levels) {
  if (levels.empty()) return {};
  const std::size_t last = std::ranges::max(levels);
  const std::vector<Level> leading = spectrum.Levels(last + 1);
  if (last >= leading.size())
    Refuse("--by-mode asks for level {}, but the spectrum has {}", last + 1, leading.size());
  std::vector<Level> watched;
  watched.reserve(levels.size());
  for (const std::size_t level : levels) watched.push_back(leading[level]);
  return watched;
}

// Each chunk starts cold and then follows its sweep. Their size does not depend on the number of
// threads, so the last bits do not either.
std::size_t PointsPerChunk(const Grid& grid, const Problem& widest) {
  constexpr std::size_t kQuickPoints = 128;
  constexpr std::size_t kSlowPoints = 8;
  const Grid::Axis& size = grid.axes().back();
  const Grid::Axis* ridge = grid.Find("ridge");
  const bool searches = size.column.starts_with("target") ||
                        (ridge != nullptr && std::ranges::count(ridge->values, kBest) > 0);
  if (!widest.IsRidgeRegression() && (searches || widest.temperature > 0)) return kSlowPoints;
  const std::size_t curve = size.values.size();
  return curve > kQuickPoints ? kQuickPoints : kQuickPoints / curve * curve;
}

// 1.1 * 100 is 110.00000000000001.
double SnappedToWhole(double x) {
  return std::abs(x - std::round(x)) <= 4 * kEpsilon * x ? std::round(x) : x;
}

// Completes a problem with the size and the ridge that a point asks for, and solves it.
class PointSolver {
 public:
  PointSolver(const Spectrum& spectrum, const Grid::Axis& size, bool whole_samples)
      : solver_(spectrum),
        rank_(spectrum.rank()),
        size_(size),
        by_ratio_(size.column == "sample_ratio"),
        by_target_(size.column.starts_with("target")),
        whole_samples_(whole_samples) {}

  Solution Solve(std::size_t point, Problem& problem) {
    const bool optimise = problem.ridge == kBest;
    if (by_ratio_) {
      if (std::isinf(rank_)) Refuse("--sample-ratio needs a finite spectrum; give --modes");
      problem.samples = SnappedToWhole(size_.At(point) * rank_);
    } else if (by_target_) {
      const SampleSize found = solver_.SamplesForTarget(problem, size_.At(point), optimise);
      problem.samples =
          whole_samples_ ? std::max(std::ceil(SnappedToWhole(found.samples)), 1.0) : found.samples;
      if (found.status != Status::kOk) {
        if (optimise) problem.ridge = kNan;
        return Solution(found.status);
      }
    }
    if (whole_samples_) {
      if (problem.samples < 0.5)
        Refuse("validate needs at least one sample, not {}", problem.samples);
      problem.samples = std::round(problem.samples);
    }
    if (optimise) problem.ridge = solver_.BestRidge(problem);
    if (!std::isnan(problem.ridge)) return solver_.Solve(problem);
    return Solution(problem.IsRidgeRegression() ? Status::kOutOfRange : Status::kNotConverged);
  }

 private:
  Solver solver_;
  double rank_;
  const Grid::Axis& size_;
  bool by_ratio_;
  bool by_target_;
  bool whole_samples_;
};

}  // namespace

Prediction::Prediction(const Plan& plan, const Source& source)
    : grid(plan.sweeps),
      block_size(source.sweeps().empty() ? grid.size()
                                         : grid.axes()[source.sweeps().size() - 1].stride),
      bayes(plan.fixed.bayes),
      samples(grid.size()),
      ridges(grid.size()),
      statuses(grid.size()),
      branches(grid.size()),
      points(plan.simulated || !plan.levels.empty() ? grid.size() : 0),
      levels(plan.levels),
      watched(blocks()) {
  const ProblemGrid problems(plan.fixed, grid);
  const Problem widest = problems.Widest();
  if (!levels.empty() && !widest.IsRidgeRegression())
    Refuse("--by-mode is for plain ridge regression only");
  columns = ResultColumns(widest, plan.names_model);
  values.resize(columns.size());
  for (std::vector<double>& column : values) column.resize(grid.size());

  const auto solve_points = [&](const Spectrum& spectrum, std::size_t begin, std::size_t end) {
    PointSolver solver(spectrum, grid.axes().back(), plan.simulated);
    Problem problem = plan.fixed;
    for (std::size_t point = begin; point < end; ++point) {
      problems.MoveTo(point, problem);
      const Solution solution = solver.Solve(point, problem);
      samples[point] = problem.samples;
      ridges[point] = problem.ridge;
      statuses[point] = solution.status;
      branches[point] = solution.branch;
      for (std::size_t i = 0; i < columns.size(); ++i)
        values[i][point] = solution.*columns[i].theory;
      if (!points.empty())
        points[point] = {problem, solution,
                         problem.teacher.classifies() ? 1 : spectrum.signal() + problem.noise};
    }
  };
  const std::size_t chunk_size = PointsPerChunk(grid, widest);
  const bool across_blocks = blocks() >= static_cast<std::size_t>(plan.threads);
  ParallelFor(blocks(), across_blocks ? plan.threads : 1, [&](std::size_t block) {
    const std::size_t first = block * block_size;
    const Spectrum spectrum = source.At(grid, first);
    watched[block] = Watch(spectrum, levels);
    ParallelFor(BlockCount(block_size, chunk_size), across_blocks ? 1 : plan.threads,
                [&](std::size_t chunk) {
                  solve_points(spectrum, first + chunk * chunk_size,
                               first + std::min((chunk + 1) * chunk_size, block_size));
                });
  });
}

std::string Prediction::Describe(std::size_t point) const {
  const Grid::Axis& size = grid.axes().back();
  std::string text = fmt::format("{} = {:.10g}", size.column,
                                 size.column == "samples" ? samples[point] : size.At(point));
  for (const Grid::Axis& axis : grid.axes()) {
    if (&axis == &size || axis.values.size() == 1) continue;
    text += axis.At(point) == kBest ? fmt::format(", {} = best", axis.column)
                                    : fmt::format(", {} = {:g}", axis.column, axis.At(point));
  }
  return text;
}

}  // namespace replicurve
