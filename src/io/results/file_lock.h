#pragma once

#include <filesystem>

namespace replicurve {

// Keeps other runs away from a file. A file that is replaced as it grows cannot hold a lock itself,
// so the lock is on NAME.in-use beside it. One that a killed run left there is no obstacle.
class FileLock {
 public:
  // Throws InputError if another run has the lock. Where the file system has none, it does nothing.
  explicit FileLock(const std::filesystem::path& file);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  std::filesystem::path marker_;
  int descriptor_ = -1;
};

}  // namespace replicurve
