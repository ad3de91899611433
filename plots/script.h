#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plots/chart.h"

namespace replicurve {

enum class Medium { kPng, kSvg, kPdf, kText };

struct DataBlock {
  std::string name;
  std::vector<std::vector<double>> rows;
};

// A chart in gnuplot's language, without the choice of terminal and output.
struct Script {
  std::string commands;
  std::vector<DataBlock> data;
  double width = 5;  // Inches.
  double height = 3.4;
  std::size_t hidden = 0;  // The chart's.
};

[[nodiscard]] Script ScriptOf(const CurveChart& chart, const std::string& title, Medium medium);
[[nodiscard]] Script ScriptOf(const MapChart& chart, const std::string& title, Medium medium);

// A string literal that gnuplot takes as text, whatever is in it.
[[nodiscard]] std::string Quoted(std::string_view text);

}  // namespace replicurve
