#pragma once

#include <memory>

#include "io/formats/formats.h"

struct zip;

namespace replicurve {

[[nodiscard]] bool IsZip(std::string_view bytes);

// A zip archive of any size, read with libzip. Throws InputError where it is damaged.
class ZipArchive {
 public:
  explicit ZipArchive(const StoredFile& file);

  // In the order in which they are stored, without folders or what macOS adds.
  [[nodiscard]] const std::vector<std::string>& entries() const { return entries_; }

  // The same, by the names that users give them: without ".npy".
  [[nodiscard]] std::vector<std::string> Members() const;

  [[nodiscard]] Bytes Read(const std::string& entry) const;

 private:
  std::string path_;
  Bytes bytes_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::vector<std::string> entries_;
};

}  // namespace replicurve
