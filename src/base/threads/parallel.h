#pragma once

#include <cstddef>
#include <functional>

namespace replicurve {

// OpenBLAS, as distributions build it, supports no more concurrent callers.
inline constexpr int kMostThreads = 64;

// The cores that this process may run on and has the quota for, at most kMostThreads.
[[nodiscard]] int AvailableCores();

// The threads to use when at most this many are allowed; 0 allows every core.
[[nodiscard]] int ThreadsFor(int most);

// Calls work(0) ... work(count - 1), started in that order, on up to `threads` threads. After an
// exception no further item starts, and that of the lowest item is rethrown.
void ParallelFor(std::size_t count, int threads, const std::function<void(std::size_t)>& work);

[[nodiscard]] constexpr std::size_t BlockCount(std::size_t items, std::size_t block_size) {
  return (items + block_size - 1) / block_size;
}

}  // namespace replicurve
