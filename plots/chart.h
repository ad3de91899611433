#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "plots/axis.h"
#include "plots/layout.h"
#include "replicurve/figure.h"

// What a figure shows, apart from how gnuplot is told.
namespace replicurve {

struct Series {
  std::string label;
  std::size_t colour = 0;
  std::size_t dash = 0;
  bool on_right = false;  // Measured on a linear axis of its own.
  bool envelope = false;  // The optimum over a long family; it takes no colour of theirs.
  bool measured = false;  // The line only joins the points.
  bool marked = false;    // The line has too few points to be seen alone.
  std::vector<std::array<double, 2>> line;           // x, y; NaN leaves a gap.
  std::vector<std::array<double, 3>> points;         // x, mean, standard error.
  std::vector<double> divergences;                   // x
  std::vector<std::array<double, 2>> extrapolation;  // The line's dashed continuation.
  std::vector<std::array<double, 3>> band;           // x, low, high.
};

// A labelled line across the whole plot.
struct Rule {
  std::string label;
  bool vertical = false;
  double position = 0;

  bool operator==(const Rule&) const = default;
};

struct CurveChart {
  Axis x;
  Axis y;
  std::optional<Axis> right;
  std::vector<Series> series;
  std::vector<Rule> rules;
  std::size_t colours = 0;
  std::vector<std::string> dash_labels;  // If dashes stand for a parameter.
  std::size_t hidden = 0;                // Values that have no place on the axes.
};

struct MapChart {
  Axis x;
  Axis y;
  Axis colour;
  std::vector<std::array<double, 7>> cells;  // x, y, left, right, bottom, top, value.
  std::size_t hidden = 0;
};

[[nodiscard]] CurveChart ChartCurves(std::span<const FigureSource> sources,
                                     const FigureOptions& options);
[[nodiscard]] MapChart ChartMap(const Table& table, const Layout& layout,
                                const FigureOptions& options);

}  // namespace replicurve
