#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <random>
#include <vector>

namespace replicurve {

// At most `count` of the numbers below `size`, at random and in increasing order.
inline std::vector<std::ptrdiff_t> RandomSubset(std::size_t size, std::size_t count,
                                                std::uint64_t seed) {
  std::vector<std::ptrdiff_t> all(size);
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::ptrdiff_t> chosen;
  std::sample(all.begin(), all.end(), std::back_inserter(chosen), count, std::mt19937_64(seed));
  return chosen;
}

}  // namespace replicurve
