#include "base/threads/thread_room.h"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <mutex>
#include <set>
#include <vector>

#include "base/process_limits.h"
#include "base/refuse.h"

// OpenBLAS's pool of buffers. One that is freed stays mapped, for the next caller.
extern "C" {
void* blas_memory_alloc(int position);  // NOLINT(readability-identifier-naming)
void blas_memory_free(void* buffer);    // NOLINT(readability-identifier-naming)
}

namespace replicurve {
namespace {

constexpr std::size_t kBufferBytes = 129 << 20;  // Its BUFFER_SIZE on x86-64, and a margin.
constexpr std::size_t kThreadBytes = kBufferBytes + (72 << 20);  // With a stack and malloc's arena.
constexpr double kShareOfThreads = 0.3;  // Of the limit. The rest is for the work.

bool CanMap(std::size_t bytes) {
  void* trial = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

class BufferPool {
 public:
  bool HasFirst() {
    const std::scoped_lock lock(mutex_);
    Grow(1, kBufferBytes);
    return !mapped_.empty();
  }

  int Lend(int wanted) {
    const std::scoped_lock lock(mutex_);
    const double affordable = kShareOfThreads * AddressSpaceLimit() / kThreadBytes;
    Grow(static_cast<int>(std::min<double>(lent_ + wanted, affordable)), 2 * kThreadBytes);
    const int granted = std::clamp(count() - lent_, 0, wanted);
    lent_ += granted;
    return granted;
  }

  void TakeBack(int buffers) {
    const std::scoped_lock lock(mutex_);
    lent_ -= buffers;
  }

 private:
  [[nodiscard]] int count() const { return static_cast<int>(mapped_.size()); }

  // OpenBLAS maps a new buffer only when all the others are held.
  void Grow(int wanted, std::size_t free_bytes) {
    std::vector<void*> held;
    while (count() < wanted && CanMap(free_bytes))
      mapped_.insert(held.emplace_back(blas_memory_alloc(0)));
    for (void* buffer : held) blas_memory_free(buffer);
  }

  std::mutex mutex_;
  std::set<void*> mapped_;
  int lent_ = 1;  // The first is the calling thread's.
};

// Null without a limit.
BufferPool* LimitedPool() {
  static BufferPool pool;
  return std::isinf(AddressSpaceLimit()) ? nullptr : &pool;
}

}  // namespace

void RequireRoomForBlas() {
  if (LimitedPool() == nullptr || LimitedPool()->HasFirst()) return;
  Refuse(
      "OpenBLAS needs {:.2g} GB of address space, which the limit of {:.2g} GB does not leave; "
      "raise "
      "ulimit -v or -d",
      kBufferBytes / 1e9, AddressSpaceLimit() / 1e9);
}

ThreadRoom::ThreadRoom(int wanted) : threads_(Take(wanted)) {}

ThreadRoom::~ThreadRoom() {
  if (LimitedPool() != nullptr) LimitedPool()->TakeBack(threads_);
}

int ThreadRoom::Take(int wanted) {
  if (wanted <= 0) return 0;
  return LimitedPool() != nullptr ? LimitedPool()->Lend(wanted) : wanted;
}

}  // namespace replicurve
