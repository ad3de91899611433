#include "study/prediction.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <numeric>

#include "support/memory.h"
#include "support/parallel.h"
#include "support/refuse.h"

namespace replicurve {
namespace {

// Each chunk starts cold and then follows its sweep. They are fixed, so that the last bits do not
// depend on the number of threads.
constexpr std::size_t kPointsPerChunk = 128;

constexpr double kBytesPerPredictedRow = 400;
constexpr double kBytesPerValidatedRow = 1500;

// A grid of the source's sweeps alone tells how many levels "all" are.
double AllLevels(const Source& source) {
  if (GridSize(source.sweeps()) > 1) Refuse("--by-mode all needs one spectrum; list the modes");
  const double count = source.At(Grid(source.sweeps()), 0).level_count();
  if (std::isinf(count))
    Refuse("--by-mode all needs a finite spectrum; list the modes, as 1:100:100");
  return count;
}

std::vector<Level> Watch(const Spectrum& spectrum, const std::vector<std::size_t>& levels) {
  if (levels.empty()) return {};
  const std::size_t last = std::ranges::max(levels);
  const std::vector<Level> leading = spectrum.Levels(last + 1);
  if (last >= leading.size()) {
    Refuse("--by-mode asks for level {}, but the spectrum has {}", last + 1, leading.size());
  }
  std::vector<Level> watched;
  watched.reserve(levels.size());
  for (const std::size_t level : levels) watched.push_back(leading[level]);
  return watched;
}

// Turns a point of the grid into a problem, and solves it.
class PointSolver {
 public:
  PointSolver(const Grid& grid, bool whole_samples)
      : noise_(*grid.Find("noise")),
        ridge_(*grid.Find("ridge")),
        size_(grid.axes().back()),
        by_ratio_(size_.column == "sample_ratio"),
        by_target_(size_.column == "target_mse"),
        whole_samples_(whole_samples) {}

  [[nodiscard]] Point Solve(const Spectrum& spectrum, std::size_t point, double hint) const {
    Problem problem{size_.At(point), ridge_.At(point), noise_.At(point)};
    const bool optimise = problem.ridge == kBest;
    if (by_ratio_) {
      if (std::isinf(spectrum.rank()))
        Refuse("--sample-ratio needs a finite spectrum; give --modes");
      problem.samples = SnappedToWhole(problem.samples * spectrum.rank());
    } else if (by_target_) {
      const SampleSize found =
          SamplesForTarget(spectrum, optimise ? std::nullopt : std::optional(problem.ridge),
                           problem.noise, size_.At(point));
      if (found.status != Status::kOk) {
        return {{kNan, optimise ? kNan : problem.ridge, problem.noise}, {.status = found.status}};
      }
      problem.samples =
          whole_samples_ ? std::max(std::ceil(SnappedToWhole(found.samples)), 1.0) : found.samples;
    }
    if (whole_samples_) {
      if (problem.samples < 0.5)
        Refuse("validate needs at least one sample, not {}", problem.samples);
      problem.samples = std::round(problem.samples);
    }
    if (optimise) problem.ridge = BestRidge(spectrum, problem.samples, problem.noise);
    if (std::isnan(problem.ridge)) return {problem, {.status = Status::kOutOfRange}};
    return {problem, SolveSquareLoss(spectrum, problem, hint), spectrum.signal() + problem.noise};
  }

 private:
  // 1.1 * 100 is 110.00000000000001.
  static double SnappedToWhole(double x) {
    return std::abs(x - std::round(x)) <= 4 * kEpsilon * x ? std::round(x) : x;
  }

  const Grid::Axis& noise_;
  const Grid::Axis& ridge_;
  const Grid::Axis& size_;
  bool by_ratio_;
  bool by_target_;
  bool whole_samples_;
};

}  // namespace

Plan::Plan(const Options& options, const Source& source)
    : sweeps(source.sweeps()),
      whole_samples(options.command().command == kValidate),
      threads(options.threads()) {
  const std::string size = options.OneOf({"samples", "sample-ratio", "target-mse"});
  for (const std::string& name :
       {std::string("scale"), std::string("noise"), std::string("ridge"), size}) {
    if (!options.Has(name)) continue;
    sweeps.push_back({boost::replace_all_copy(name, "-", "_"), options.SweepOf(name)});
  }

  const std::string by_mode = options.TextOr("by-mode", "");
  const double rows_per_point = by_mode.empty()    ? 1
                                : by_mode == "all" ? AllLevels(source)
                                                   : options.SweepOf("by-mode").size();
  const double rows = GridSize(sweeps) * rows_per_point;
  RequireMemory(rows * (whole_samples ? kBytesPerValidatedRow : kBytesPerPredictedRow),
                fmt::format("a table of {:.3g} rows", rows));
  if (by_mode == "all") {
    levels.resize(static_cast<std::size_t>(rows_per_point));
    std::iota(levels.begin(), levels.end(), 0);
  } else if (!by_mode.empty()) {
    for (const double mode : options.SweepOf("by-mode").Values()) {
      levels.push_back(static_cast<std::size_t>(mode) - 1);
    }
  }
}

Prediction::Prediction(const Plan& plan, const Source& source)
    : grid(plan.sweeps),
      block_size(source.sweeps().empty() ? grid.size()
                                         : grid.axes()[source.sweeps().size() - 1].stride),
      points(grid.size()),
      levels(plan.levels),
      watched(blocks()) {
  const PointSolver solver(grid, plan.whole_samples);
  const bool across_blocks = blocks() >= static_cast<std::size_t>(plan.threads);
  ParallelFor(blocks(), across_blocks ? plan.threads : 1, [&](std::size_t block) {
    const std::size_t first = block * block_size;
    const Spectrum spectrum = source.At(grid, first);
    watched[block] = Watch(spectrum, levels);
    const auto solve_chunk = [&](std::size_t chunk) {
      const std::size_t end = first + std::min((chunk + 1) * kPointsPerChunk, block_size);
      double hint = 0;
      for (std::size_t point = first + chunk * kPointsPerChunk; point < end; ++point) {
        points[point] = solver.Solve(spectrum, point, hint);
        hint = points[point].theory.resolution;
      }
    };
    ParallelFor(BlockCount(block_size, kPointsPerChunk), across_blocks ? 1 : plan.threads,
                solve_chunk);
  });
}

std::string Prediction::Describe(std::size_t point) const {
  const Grid::Axis& size = grid.axes().back();
  std::string text = size.column == "samples"
                         ? fmt::format("samples = {:g}", points[point].problem.samples)
                         : fmt::format("{} = {:g}", size.column, size.At(point));
  for (const Grid::Axis& axis : grid.axes()) {
    if (&axis == &size || axis.values.size() == 1) continue;
    text += axis.At(point) == kBest ? fmt::format(", {} = best", axis.column)
                                    : fmt::format(", {} = {:g}", axis.column, axis.At(point));
  }
  return text;
}

}  // namespace replicurve
