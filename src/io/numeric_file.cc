#include "io/numeric_file.h"

#include <algorithm>
#include <utility>

#include "base/refuse.h"
#include "io/formats/zip_archive.h"

namespace replicurve {
namespace {

Sheet ReadSheetInMemory(const Input& input) {
  const Array array = ReadArrayInMemory(input);
  Sheet sheet = NumberedSheet(input.name, array.columns);
  if (!array.column_names.empty()) sheet.header = array.column_names;
  sheet.numbers.resize(array.rows * array.columns);
  for (std::size_t row = 0; row < array.rows; ++row) {
    array.ReadRow(row, {&sheet.at(row, 0), sheet.width});
    sheet.lines.push_back(row + 1);
  }
  sheet.words = input.memory->words;
  for (const Sheet::Word& word : sheet.words) {
    if (word.row >= array.rows || word.column >= array.columns)
      Refuse("{} has a word outside its shape", input.name);
  }
  std::ranges::sort(sheet.words, {}, PlaceOf);
  return sheet;
}

// A format that has no members, and so may itself be a member of an archive.
Contents ParseWithoutMembers(const Bytes& bytes, const std::string& name) {
  if (IsNpy(bytes.view) || name.ends_with(".npy")) return ParseNpy(bytes, name);
  if (IsIdx(bytes.view)) return ParseIdx(bytes, name);
  if (IsStatistical(bytes.view)) return ParseStatistical(bytes.view, name);
  RefuseUnsupported(bytes.view, name);
  Bytes text = Decoded(bytes, name);
  if (IsArff(WithoutByteOrderMark(text.view))) return ParseArff(TextOf(text.view, name), name);
  return text;
}

Contents ReadArchive(const StoredFile& file) {
  const ZipArchive archive(file);
  if (IsWorkbook(archive)) return ReadWorkbook(archive, file);
  RefuseUnsupported(archive, file.path);
  const std::string& entry = archive.entries()[file.Choose(archive.Members())];
  const Bytes bytes = archive.Read(entry);
  return entry.ends_with(".npy") ? ParseNpy(bytes, file.name)
                                 : ParseWithoutMembers(bytes, file.name);
}

}  // namespace

Array ReadArrayInMemory(const Input& input) {
  const InMemory& memory = *input.memory;
  Array array =
      ArrayOfBinary(input.name, {memory.bytes, memory.owner},
                    {.type = memory.type, .shape = memory.shape, .strides = memory.strides});
  if (!memory.column_names.empty() && memory.column_names.size() != array.columns)
    Refuse("{} has {} columns, but {} names", input.name, array.columns,
           memory.column_names.size());
  for (const std::string& name : memory.column_names)
    array.column_names.push_back(Lowercase(Trimmed(name)));
  return array;
}

Contents ReadContents(const Input& input) {
  if (input.memory && !input.memory->words.empty()) return ReadSheetInMemory(input);
  if (input.memory) return ReadArrayInMemory(input);
  const StoredFile file(input.name);
  if (IsZip(file.bytes.view)) return ReadArchive(file);
  if (IsSafetensors(file.bytes.view)) return ReadSafetensors(file);
  if (IsMatlab(file)) return ReadMatlab(file);
  if (file.member.empty()) return ParseWithoutMembers(file.bytes, file.name);
  RefuseUnsupported(file.bytes.view, file.path);
  Refuse(
      "{} has no member '{}': it is truncated, or is not a .npz, .zip, .xlsx, .mat or "
      ".safetensors file",
      file.path, file.member);
}

std::variant<Array, Sheet> ReadNumericFile(const Input& input) {
  if (input.memory && !(input.memory->column_names.empty() && input.memory->words.empty()))
    return ReadSheetInMemory(input);
  Contents file = ReadContents(input);
  if (auto* sheet = std::get_if<Sheet>(&file)) return std::move(*sheet);
  if (const auto* text = std::get_if<Bytes>(&file)) return ParseSheet(text->view, input.name);
  auto& array = std::get<Array>(file);
  if (array.dimensions > 2)
    Refuse("{} has {} dimensions; at most 2 fit here", input.name, array.dimensions);
  return std::move(array);
}

Array ReadArray(const Input& input) {
  std::variant<Array, Sheet> file = ReadNumericFile(input);
  auto* sheet = std::get_if<Sheet>(&file);
  if (sheet == nullptr) return std::get<Array>(std::move(file));
  if (!sheet->words.empty()) sheet->RefuseWord(sheet->words.front());
  Array array = ArrayOfRows(input.name, std::move(sheet->numbers), sheet->width);
  // Without its index, pandas heads a square matrix with a row of column numbers.
  if (array.columns > 1 && array.rows == array.columns + 1 && array.StartsWithColumnNumbers())
    array.DropFirstRow();
  array.row_names = std::move(sheet->row_names);
  array.column_names = std::move(sheet->header);
  return array;
}

std::vector<std::string> NpzMembers(const std::string& name) {
  if (!Lowercase(name).ends_with(".npz")) return {};
  return ZipArchive(StoredFile(name)).Members();
}

}  // namespace replicurve
