#pragma once

#include <cstdio>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace replicurve {

// The extension in lower case, with its dot.
[[nodiscard]] std::string ExtensionOf(const std::filesystem::path& path);

// Throws InputError if `path` could not be written, or is one of the inputs.
void CheckOutputPath(const std::filesystem::path& path,
                     std::span<const std::filesystem::path> inputs);

// Writes beside `path` and takes its place only on Commit, so that a failure leaves what was
// there. Each step throws std::system_error, naming the file, if it fails.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void Write(std::string_view text);
  void Flush();  // Finds out whether there was room.
  void Sync();   // Waits until what was written would outlast a crash of the machine.
  void Commit();

  // Where the file is until Commit, for a library that wants a name.
  [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }

  // A second handle on the file, for a library that wants one to close.
  [[nodiscard]] std::FILE* Reopen();
  [[noreturn]] void Fail() const;

 private:
  [[nodiscard]] bool OpenNameless();

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path draft_;   // The target itself, if that is a device or a pipe.
  std::filesystem::path hidden_;  // The name from which any other target is replaced.
  std::FILE* file_ = nullptr;
};

}  // namespace replicurve
