#pragma once

#include <algorithm>
#include <vector>

namespace replicurve {

// Sorts the values, and keeps one of each.
inline void SortDistinct(std::vector<double>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace replicurve
