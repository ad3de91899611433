#include "support/in_order.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <utility>
#include <vector>

#include "support/parallel.h"

namespace replicurve {
namespace {

struct Abandoned : std::exception {};

// Puts results that finish in any order back in sequence.
class Recorder {
 public:
  Recorder(std::size_t count, std::size_t window, const Monitor& monitor)
      : count_(count), monitor_(monitor), waiting_(window) {
    Report();
  }

  void AwaitRoomFor(std::size_t index) {
    std::unique_lock lock(mutex_);
    advanced_.wait(lock, [&] { return stopped_ || index < recorded_ + waiting_.size(); });
  }

  void Submit(std::size_t index, Handover handover) {
    const std::scoped_lock lock(mutex_);
    Slot(index) = std::move(handover);
    while (Slot(recorded_)) {
      std::exchange(Slot(recorded_), nullptr)();
      ++recorded_;
      Report();
    }
    advanced_.notify_all();
  }

  void Stop() {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    advanced_.notify_all();
  }

  [[nodiscard]] bool stopped() const { return stopped_; }
  [[nodiscard]] std::size_t recorded() const { return recorded_; }

 private:
  Handover& Slot(std::size_t index) { return waiting_[index % waiting_.size()]; }

  void Report() const {
    if (monitor_.progress) monitor_.progress(recorded_, count_);
  }

  std::size_t count_;
  const Monitor& monitor_;
  std::mutex mutex_;
  std::condition_variable advanced_;
  std::vector<Handover> waiting_;
  std::size_t recorded_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace

std::size_t RunInOrder(std::size_t count, int threads, const Monitor& monitor, const Task& task) {
  Recorder recorder(count, kWaitingResults * static_cast<std::size_t>(threads), monitor);
  const Checkpoint checkpoint = [&] {
    if (recorder.stopped() || (monitor.interrupted && monitor.interrupted())) throw Abandoned();
  };
  std::atomic<std::size_t> next = 0;
  ParallelFor(std::min(count, static_cast<std::size_t>(threads)), threads,
              [&](std::size_t /*worker*/) {
                try {
                  for (std::size_t index = next++; index < count; index = next++) {
                    recorder.AwaitRoomFor(index);
                    checkpoint();
                    recorder.Submit(index, task(index, checkpoint));
                  }
                } catch (const Abandoned&) {
                  recorder.Stop();
                } catch (...) {
                  recorder.Stop();
                  throw;
                }
              });
  return recorder.recorded();
}

}  // namespace replicurve
