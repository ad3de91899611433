#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "replicurve/monitor.h"

namespace replicurve {

// Throws Abandoned if the user has interrupted; a task calls it between its long steps.
using StopPoint = std::function<void()>;
struct Abandoned : std::exception {};

// A task does its work, and returns the step that hands over its result.
using Handover = std::function<void()>;
using Task = std::function<Handover(std::size_t index, const StopPoint& stop_point)>;

// At most this many results a worker wait for an earlier task to finish.
inline constexpr std::size_t kWaitingResults = 2;

// Gives out tasks 0 ... count - 1, and runs their handovers one at a time, in order. So what they
// build does not depend on the workers, and memory does not depend on the count.
class OrderedTasks {
 public:
  OrderedTasks(std::size_t count, const Monitor& monitor);

  // Runs tasks until none is left.
  void Work(int threads, const Task& task);

  // For workers elsewhere. There is nothing to claim while too many results wait.
  void Enlist(int workers);
  [[nodiscard]] std::optional<std::size_t> TryClaim();
  void Submit(std::size_t index, Handover handover);
  void Stop();

  [[nodiscard]] bool exhausted() const { return stopped_ || claimed_ == count_; }

  // After an interruption, the result is that of a run of just so many.
  [[nodiscard]] std::size_t handed_over() const { return handed_over_; }

 private:
  [[nodiscard]] bool has_room() const { return claimed_ < handed_over_ + window_; }
  [[nodiscard]] std::optional<std::size_t> Claim();
  void Report() const;

  std::size_t count_;
  const Monitor& monitor_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::size_t, Handover> waiting_;
  std::size_t window_ = 0;
  std::size_t handed_over_ = 0;
  std::atomic<std::size_t> claimed_ = 0;
  std::atomic<bool> stopped_ = false;
};

// Returns how many were handed over.
std::size_t RunInOrder(std::size_t count, int threads, const Monitor& monitor, const Task& task);

}  // namespace replicurve
