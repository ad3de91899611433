#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <thread>
#include <vector>

#include "base/threads/thread_room.h"

namespace replicurve {

// Threads that stay awake between jobs, for jobs too short to be worth waking one.
class Team {
 public:
  explicit Team(int most) : room_(most - 1) {
    for (int member = 1; member <= room_.threads(); ++member)
      helpers_.emplace_back([this, member](const std::stop_token& stop) { Serve(member, stop); });
  }

  [[nodiscard]] int size() const { return static_cast<int>(helpers_.size()) + 1; }

  // Calls job(0) ... job(size() - 1) side by side. They must not throw.
  void Run(const std::function<void(int)>& job) {
    job_ = &job;
    busy_ = helpers_.size();
    ++started_;
    job(0);
    while (busy_ > 0) std::this_thread::yield();
  }

 private:
  void Serve(int member, const std::stop_token& stop) {
    for (std::size_t served = 0; !stop.stop_requested(); std::this_thread::yield()) {
      if (started_ == served) continue;
      (*job_)(member);
      ++served;
      --busy_;
    }
  }

  ThreadRoom room_;
  const std::function<void(int)>* job_ = nullptr;
  std::atomic<std::size_t> started_ = 0;
  std::atomic<std::size_t> busy_ = 0;
  std::vector<std::jthread> helpers_;  // Last, so that they stop first.
};

}  // namespace replicurve
