#include "io/numeric_file.h"

#include <utility>

#include "io/npy.h"
#include "io/npz.h"

namespace replicurve {

std::variant<Array, Sheet> ReadNumericFile(const std::string& name) {
  if (const auto npz = AsNpzName(name)) return ParseNpy(ReadNpzMember(*npz), name);
  const Bytes bytes = ReadBytes(name);
  if (IsNpy(bytes) || name.ends_with(".npy")) return ParseNpy(bytes, name);
  return ParseSheet(bytes.view, name);
}

Array ReadArray(const std::string& name) {
  std::variant<Array, Sheet> file = ReadNumericFile(name);
  auto* sheet = std::get_if<Sheet>(&file);
  if (sheet == nullptr) return std::get<Array>(std::move(file));
  if (!sheet->words.empty()) sheet->RefuseWord(sheet->words.front());
  return ArrayOfRows(name, std::move(sheet->numbers), sheet->width);
}

std::filesystem::path FileOf(const std::string& name) {
  const auto npz = AsNpzName(name);
  return npz ? npz->archive : name;
}

}  // namespace replicurve
