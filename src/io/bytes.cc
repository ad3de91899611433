#include "io/bytes.h"

#include <boost/iostreams/device/mapped_file.hpp>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <system_error>
#include <utility>

#include "support/refuse.h"

namespace replicurve {

Bytes OwnBytes(std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {*owner, owner};
}

Bytes ReadBytes(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) Refuse("cannot read {}: {}", path.string(), std::generic_category().message(errno));
  if (is_directory(path)) Refuse("cannot read {}: it is a folder", path.string());
  if (!is_regular_file(path) || file_size(path) == 0) {
    return OwnBytes({std::istreambuf_iterator<char>(file), {}});
  }
  const auto mapping = std::make_shared<const boost::iostreams::mapped_file_source>(path.string());
  return {{mapping->data(), mapping->size()}, mapping};
}

}  // namespace replicurve
