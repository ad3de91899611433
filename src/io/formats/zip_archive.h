#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/stored_file.h"

struct zip;

namespace replicurve::formats {

[[nodiscard]] bool IsZip(std::string_view bytes);

// A zip archive of any size, read with libzip. Throws InputError where it is damaged.
class ZipArchive {
 public:
  explicit ZipArchive(const StoredFile& file);

  // In the order in which they are stored.
  [[nodiscard]] const std::vector<std::string>& entries() const { return entries_; }
  [[nodiscard]] bool Has(std::string_view entry) const;

  // The entries that hold data, and the names by which users choose them: without ".npy", and
  // without folders or what macOS adds.
  struct Listing {
    std::vector<std::string> names;
    std::vector<std::string> entries;
  };
  [[nodiscard]] Listing Members() const;

  // The others are not read.
  [[nodiscard]] Bytes Read(const std::string& entry) const;

 private:
  std::string path_;
  Bytes bytes_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::vector<std::string> entries_;
};

}  // namespace replicurve::formats
