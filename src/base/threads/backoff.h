#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace replicurve {

// Paces a loop that polls. Each wait is a tenth of the time so far, so a quick answer is seen
// quickly and a long wait leaves the core to others.
class Backoff {
 public:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] Clock::duration waited() const { return Clock::now() - start_; }

  void Wait() const {
    using std::chrono_literals::operator""us;
    std::this_thread::sleep_for(std::clamp<Clock::duration>(waited() / 10, 10us, 2000us));
  }

 private:
  Clock::time_point start_ = Clock::now();
};

}  // namespace replicurve
