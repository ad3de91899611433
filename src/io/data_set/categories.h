#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "io/data_set/frame.h"

namespace replicurve {

// The distinct values in some rows of a column: numbers in increasing order, then words in
// alphabetical order and regardless of case. All missing values are one, without a name.
struct Categories {
  Categories(const Frame& frame, std::size_t column, std::span<const std::size_t> rows);

  std::vector<std::string> names;
  std::vector<std::size_t> codes;  // Each of those rows' place in `names`.
  std::size_t numbers = 0;         // How many of the names are numbers.
  bool whole = true;               // Whether all of those are.
};

// Those in evenly spaced rows of a long column, without the missing values.
[[nodiscard]] Categories SampledCategories(const Frame& frame, std::size_t column);

// Ends the sentence "the column ...", if its values are hardly meant as categories; or is empty.
[[nodiscard]] std::string WhyNoCategories(const Categories& values);

// The runs of letters and of digits in text of lower case.
[[nodiscard]] std::vector<std::string> WordsOf(const std::string& text);

}  // namespace replicurve
