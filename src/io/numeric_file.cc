#include "io/numeric_file.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <utility>

#include "base/refuse.h"
#include "io/binary_array.h"
#include "io/formats/formats.h"

namespace replicurve {

Array ReadArrayInMemory(const Input& input) {
  const InMemory& memory = *input.memory;
  Array array =
      ArrayOfBinary(input.name, {memory.bytes, memory.owner},
                    {.type = memory.type, .shape = memory.shape, .strides = memory.strides});
  if (!memory.column_names.empty() && memory.column_names.size() != array.columns)
    Refuse("{} has {} columns, but {} names", input.name, array.columns,
           memory.column_names.size());
  for (const std::string& name : memory.column_names)
    array.column_names.push_back(boost::to_lower_copy(boost::trim_copy(name)));
  return array;
}

Sheet ReadSheetInMemory(const Input& input) {
  const Array array = ReadArrayInMemory(input);
  Sheet sheet{.name = input.name,
              .header = array.column_names,
              .width = array.columns,
              .words = input.memory->words};
  while (sheet.header.size() < sheet.width)
    sheet.header.push_back(std::to_string(sheet.header.size() + 1));
  sheet.numbers.resize(array.rows * array.columns);
  const Array by_row = array.Transposed();
  for (std::size_t row = 0; row < array.rows; ++row) {
    by_row.ReadColumn(row, 0, std::span(sheet.numbers).subspan(row * sheet.width, sheet.width));
    sheet.lines.push_back(row + 1);
  }
  for (const Sheet::Word& word : sheet.words) {
    if (word.row >= array.rows || word.column >= array.columns)
      Refuse("{} has a word outside its shape", input.name);
  }
  std::ranges::sort(sheet.words, {},
                    [](const Sheet::Word& word) { return std::pair(word.row, word.column); });
  return sheet;
}

Contents ReadContents(const Input& input) {
  if (input.memory && !input.memory->words.empty()) return ReadSheetInMemory(input);
  if (input.memory) return ReadArrayInMemory(input);
  return formats::Read(formats::StoredFile(input.name));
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
  // Without its index, pandas heads a square matrix with a row of column numbers.
  bool numbered = sheet->width > 1 && sheet->rows() == sheet->width + 1;
  for (std::size_t j = 0; j < sheet->width && numbered; ++j)
    numbered = sheet->at(0, j) == static_cast<double>(j);
  if (numbered)
    sheet->numbers.erase(sheet->numbers.begin(),
                         sheet->numbers.begin() + static_cast<std::ptrdiff_t>(sheet->width));
  Array array = ArrayOfRows(input.name, std::move(sheet->numbers), sheet->width);
  array.row_names = std::move(sheet->row_names);
  array.column_names = std::move(sheet->header);
  return array;
}

std::filesystem::path FileOf(const std::string& name) { return formats::PathIn(name); }

}  // namespace replicurve
