#pragma once

// OpenBLAS maps a buffer for each thread that calls it, and if that fails it tries again for ever.
// So under `ulimit -v` the buffers are mapped ahead, and only as many threads run as have one.
namespace replicurve {

// Maps the first buffer. Throws InputError if the limit leaves no room for it.
void RequireRoomForBlas();

// Room for further threads, held for a scope. Without a limit there is room for all.
class ThreadRoom {
 public:
  explicit ThreadRoom(int wanted);
  ~ThreadRoom();
  ThreadRoom(const ThreadRoom&) = delete;
  ThreadRoom& operator=(const ThreadRoom&) = delete;

  [[nodiscard]] int threads() const { return threads_; }

  // Never gives the room back: for OpenBLAS's own threads, which stay.
  [[nodiscard]] static int Take(int wanted);

 private:
  int threads_;
};

}  // namespace replicurve
