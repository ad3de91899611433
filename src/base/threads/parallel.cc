#include "base/threads/parallel.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "base/process_limits.h"
#include "base/threads/thread_room.h"

namespace replicurve {
namespace {

// Linux often queues a new thread behind its busy parent for milliseconds, which is as long as a
// whole curve takes. Forbidding the parent's core for a moment moves it to an idle one.
void MoveToAnotherCore(std::jthread& thread) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(sched_getcpu(), &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
}

}  // namespace

int AvailableCores() {
  // Unlike hardware_concurrency, the affinity mask respects taskset and batch schedulers.
  cpu_set_t allowed;
  const bool fits = sched_getaffinity(0, sizeof allowed, &allowed) == 0;  // Up to 1024 cores.
  const int cores = fits ? std::min(CPU_COUNT(&allowed), kMostThreads) : kMostThreads;
  return static_cast<int>(std::min<double>(cores, std::ceil(OwnGroupLimits().cores)));
}

int ThreadsFor(int most) { return most > 0 ? std::min(most, kMostThreads) : AvailableCores(); }

void ParallelFor(std::size_t count, int threads, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  std::size_t failed_item = count;
  const auto drain = [&] {
    for (std::size_t item = next++; item < count; item = next++) {
      try {
        work(item);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (item < failed_item) {
          failed_item = item;
          failure = std::current_exception();
        }
      }
    }
  };
  {
    const ThreadRoom room(static_cast<int>(std::min<std::size_t>(count, threads)) - 1);
    std::vector<std::jthread> helpers;
    try {
      while (std::ssize(helpers) < room.threads()) MoveToAnotherCore(helpers.emplace_back(drain));
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
      // The system allows no more threads, so those that there are do the work.
    }
    drain();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace replicurve
