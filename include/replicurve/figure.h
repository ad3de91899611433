#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "replicurve/table.h"

// Figures from tables, drawn by gnuplot (docs/figures.md). Each function throws InputError if the
// options do not fit the tables, and std::runtime_error if gnuplot is missing or fails.
namespace replicurve {

struct FigureSource {
  std::string name;  // In the legend, when there are several.
  Table table;
  Table smooth;  // The theory at more points, for the lines. May be empty.
};

struct FigureOptions {
  enum class Scale { kAutomatic, kLinear, kLog };
  enum class Style { kAutomatic, kCurves, kMap };

  std::string x;               // By default the swept parameter.
  std::vector<std::string> y;  // By default the table's main result.
  std::string title;
  Scale x_scale = Scale::kAutomatic;
  Scale y_scale = Scale::kAutomatic;
  Style style = Style::kAutomatic;
};

// The parameter along which a table's curves run; empty for a heat map or a single point.
[[nodiscard]] std::string CurveParameter(const Table& table, const FigureOptions& options);

// The image (.png, .svg or .pdf), its script and its data.
[[nodiscard]] std::vector<std::filesystem::path> FigureFiles(const std::filesystem::path& image);

struct Drawing {
  std::string text;                // Of DrawAsText.
  std::vector<std::string> notes;  // On rows that could not be shown, and files that were moved.
};

// Saves the script and the data first. An earlier image stays unless the new one is complete, and
// an edited script or data file is kept under another name.
Drawing DrawFigure(std::span<const FigureSource> sources, const FigureOptions& options,
                   const std::filesystem::path& image);

[[nodiscard]] Drawing DrawAsText(std::span<const FigureSource> sources,
                                 const FigureOptions& options, int columns, int lines);

}  // namespace replicurve
