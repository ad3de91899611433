#include "io/checksum.h"

#include <fmt/core.h>
#include <zlib.h>

#include <vector>

#include "io/numeric_file.h"

namespace replicurve {
namespace {

uLong Crc(uLong so_far, const void* bytes, std::size_t size) {
  return crc32_z(so_far, static_cast<const Bytef*>(bytes), size);
}

std::string CrcText(uLong crc) { return fmt::format("crc32:{:08x}", crc); }

uLong CrcInMemory(const Input& input) {
  const Array array = ReadArrayInMemory(input);
  uLong crc = 0;
  for (const InMemory::Word& word : input.memory->words)
    crc = Crc(crc, word.text.c_str(), word.text.size() + 1);
  crc = Crc(crc, &array.columns, sizeof array.columns);
  for (const std::string& name : array.column_names) crc = Crc(crc, name.c_str(), name.size() + 1);
  std::vector<double> values(array.columns);
  for (std::size_t row = 0; row < array.rows; ++row) {
    array.ReadRow(row, values);
    crc = Crc(crc, values.data(), sizeof(double) * values.size());
  }
  return crc;
}

}  // namespace

std::string Checksum(std::string_view bytes) { return CrcText(Crc(0, bytes.data(), bytes.size())); }

std::optional<std::string> ChecksumOf(const Input& input) {
  if (input.memory) return CrcText(CrcInMemory(input));
  const std::filesystem::path file = FileOf(input.name);
  if (exists(file) && !is_regular_file(file)) return {};
  // The members of an archive differ by their names.
  return Checksum(ReadBytes(file).view) + input.name.substr(file.native().size());
}

}  // namespace replicurve
