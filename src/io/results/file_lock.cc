#include "io/results/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/refuse.h"

namespace replicurve {
namespace {

bool WasRemoved(int descriptor, const std::filesystem::path& path) {
  struct stat opened {};
  struct stat named {};
  if (stat(path.c_str(), &named) != 0) return errno == ENOENT;
  return fstat(descriptor, &opened) != 0 || opened.st_ino != named.st_ino;
}

}  // namespace

FileLock::FileLock(const std::filesystem::path& file)
    : marker_(weakly_canonical(absolute(file)) += ".in-use") {
  while ((descriptor_ = open(marker_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE)) >= 0) {
    const bool taken = flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    // A run that has just ended may have removed the marker between the two calls.
    if (!taken && !WasRemoved(descriptor_, marker_)) return;
    close(descriptor_);
    if (taken)
      Refuse("{} is in use by another run; wait for that to end, or name a new file",
             file.string());
  }
}

FileLock::~FileLock() {
  if (descriptor_ < 0) return;
  unlink(marker_.c_str());
  close(descriptor_);
}

}  // namespace replicurve
