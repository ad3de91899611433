#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/bytes.h"

namespace replicurve {

// What "FILE" or "FILE:MEMBER" refers to.
struct StoredFile {
  // Reads the file, and unpacks it if it is gzipped. Throws InputError if it cannot.
  explicit StoredFile(std::string full_name);

  // Whether a library would find the bytes at the path: they were neither gzipped nor piped.
  [[nodiscard]] bool IsOnDisk() const;

  // The place of `member` in the list. It need not be named if it is the only one. Throws
  // InputError, listing them all, if it is not there.
  [[nodiscard]] std::size_t Choose(const std::vector<std::string>& members) const;
  [[noreturn]] void RefuseMember(const std::vector<std::string>& members) const;

  std::string name;  // Whole, for messages.
  std::string path;
  std::string member;
  Bytes bytes;
};

}  // namespace replicurve
