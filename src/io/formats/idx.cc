// Two zero bytes, the type, the number of dimensions, their lengths in four bytes each, and the
// numbers. All are big-endian.

#include <array>

#include "base/refuse.h"
#include "io/formats/formats.h"

namespace replicurve {
namespace {

constexpr std::size_t kWordBytes = 4;
constexpr std::string_view kTypeCodes = "\x08\x09\x0B\x0C\x0D\x0E";
constexpr std::array kIdxTypes = {">u1", ">i1", ">i2", ">i4", ">f4", ">f8"};

}  // namespace

bool IsIdx(std::string_view bytes) {
  return bytes.size() >= kWordBytes && bytes[0] == 0 && bytes[1] == 0 &&
         kTypeCodes.find(bytes[2]) != std::string_view::npos;
}

Array ParseIdx(const Bytes& bytes, const std::string& name) {
  const std::string_view file = bytes.view;
  BinaryLayout layout{.type = kIdxTypes.at(kTypeCodes.find(file[2]))};
  const std::size_t header_size = kWordBytes * (1 + static_cast<unsigned char>(file[3]));
  if (file.size() < header_size) Refuse("{} is truncated within its header", name);
  for (std::size_t at = kWordBytes; at < header_size; at += kWordBytes)
    layout.shape.push_back(UnsignedIn(file.substr(at, kWordBytes), std::endian::big));
  return ArrayOfBinary(name, {file.substr(header_size), bytes.owner}, layout);
}

}  // namespace replicurve
