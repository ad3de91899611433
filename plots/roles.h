#pragma once

#include <map>
#include <string>
#include <vector>

#include "replicurve/figure.h"

namespace replicurve {

// As many curves as there are colours that everyone can tell apart.
inline constexpr std::size_t kDistinctColours = 7;

// The part that each column of a table plays in a figure.
struct Roles {
  // A column's name on an axis or in a legend. One of the user's own appears as it was typed.
  [[nodiscard]] std::string Label(const std::string& column) const;

  std::string x;      // Empty for a spectrum, whose x is the number of the mode.
  std::string along;  // The parameter that changes along a curve; usually x.
  std::vector<std::string> y;
  std::vector<std::string> families;  // The other parameters that vary; most values first.
  bool map = false;                   // A heat map of y over x and the one family.
  std::map<std::string, std::string> spellings;  // As typed, by the column's name.
};

[[nodiscard]] Roles AssignRoles(const Table& table, const FigureOptions& options);

// Its curves run along the samples; its pilot and targets are marks on them.
[[nodiscard]] bool IsForecast(const Table& table);

// A parameter's values as they were asked for: a ridge that was optimised is kOptimised.
inline constexpr double kOptimised = -1;
[[nodiscard]] std::vector<double> Settings(const Table& table, const std::string& parameter);

// Sorted, each once, without NaN.
[[nodiscard]] std::vector<double> Distinct(std::vector<double> values);

}  // namespace replicurve
