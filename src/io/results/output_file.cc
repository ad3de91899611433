#include "io/results/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "base/refuse.h"
#include "io/text/words.h"

namespace replicurve {

namespace fs = std::filesystem;

std::string ExtensionOf(const fs::path& path) { return Lowercase(path.extension().string()); }

void CheckOutputPath(const fs::path& path, std::span<const fs::path> inputs) {
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  std::error_code error;
  if (!is_directory(folder, error)) {
    Refuse("cannot write {}: there is no folder {}", path.string(), folder.string());
  }
  if (is_directory(path, error)) Refuse("cannot write {}: it is a folder", path.string());
  if (access(folder.c_str(), W_OK) != 0 || (access(path.c_str(), W_OK) != 0 && errno != ENOENT)) {
    Refuse("cannot write {}: {}", path.string(), std::generic_category().message(errno));
  }
  for (const fs::path& input : inputs) {
    if (equivalent(path, input, error)) {
      Refuse("will not write {}: it is an input of this command", path.string());
    }
  }
}

OutputFile::OutputFile(const fs::path& path)
    : name_(path.string()), target_(weakly_canonical(absolute(path))), draft_(target_) {
  if (exists(target_) && !is_regular_file(target_)) {
    file_ = std::fopen(target_.c_str(), "wbe");
  } else {
    hidden_ =
        target_.parent_path() / fmt::format(".replicurve-{}-{:x}", gettid(), hash_value(target_));
    unlink(hidden_.c_str());  // In a container, a killed run has the same numbers.
    if (!OpenNameless()) file_ = std::fopen((draft_ = hidden_).c_str(), "wbxe");
  }
  if (file_ == nullptr) Fail();
}

// However the process ends, a file without a name ends with it. NFS, for one, has no such files.
bool OutputFile::OpenNameless() {
  const int descriptor =
      open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, DEFFILEMODE);
  if (descriptor < 0) return false;
  draft_ = fmt::format("/proc/self/fd/{}", descriptor);
  if (access(draft_.c_str(), F_OK) == 0) file_ = fdopen(descriptor, "wb");
  if (file_ == nullptr) close(descriptor);
  return file_ != nullptr;
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) static_cast<void>(std::fclose(file_));
  if (!hidden_.empty()) unlink(hidden_.c_str());
}

void OutputFile::Write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file_) != text.size()) Fail();
}

void OutputFile::Flush() {
  if (std::fflush(file_) != 0) Fail();
}

void OutputFile::Sync() {
  Flush();
  if (fsync(fileno(file_)) != 0) Fail();
}

// A link cannot replace a file, so a nameless draft takes the hidden name for a moment.
void OutputFile::Commit() {
  Flush();
  if (!hidden_.empty() && draft_ != hidden_ &&
      linkat(AT_FDCWD, draft_.c_str(), AT_FDCWD, hidden_.c_str(), AT_SYMLINK_FOLLOW) != 0)
    Fail();
  if (std::fclose(std::exchange(file_, nullptr)) != 0) Fail();
  if (hidden_.empty()) return;
  if (exists(target_)) permissions(hidden_, status(target_).permissions());
  rename(hidden_, target_);
}

std::FILE* OutputFile::Reopen() {
  std::FILE* second = fdopen(dup(fileno(file_)), "wb");
  if (second == nullptr) Fail();
  return second;
}

void OutputFile::Fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + name_);
}

}  // namespace replicurve
