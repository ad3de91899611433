#include "io/formats/matlab.h"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <mutex>
#include <utility>

#include "base/memory.h"
#include "base/refuse.h"

namespace replicurve {
namespace {

using Kind = MatlabValue::Kind;

// From version 5 on, the header ends with the version and with "MI", each as two bytes in the
// file's order.
constexpr std::size_t kMatHeaderBytes = 128;
constexpr std::uint64_t kVersion5 = 0x100;  // Also 6 and 7.
constexpr std::uint64_t kVersion73 = 0x200;

std::endian ByteOrderOf(std::string_view bytes) {
  return bytes[kMatHeaderBytes - 1] == 'M' ? std::endian::little : std::endian::big;
}

bool HasVersion(std::string_view bytes, std::uint64_t version) {
  const auto field = [bytes](std::size_t from_end) {
    return UnsignedIn(bytes.substr(kMatHeaderBytes - from_end, 2), ByteOrderOf(bytes));
  };
  return bytes.size() >= kMatHeaderBytes && field(2) == 256 * 'M' + 'I' && field(4) == version;
}

// matio takes what is missing from a compressed variable for zeros. In version 5, each variable
// starts with its type and its length, in four bytes each.
void RefuseTruncation(std::string_view bytes, const std::string& path) {
  constexpr std::size_t kTagBytes = 8;
  for (std::size_t at = kMatHeaderBytes; at + kTagBytes <= bytes.size();) {
    at += kTagBytes + UnsignedIn(bytes.substr(at + 4, 4), ByteOrderOf(bytes));
    if (at > bytes.size()) Refuse("{} is truncated", path);
  }
}

Array ArrayOf(const MatlabValue& value, const std::string& name) {
  return ArrayOfBinary(name, value.bytes,
                       {.type = value.type, .shape = value.shape, .by_column = true});
}

std::vector<double> ListOf(const MatlabValue& value, const std::string& name) {
  if (value.kind == Kind::kEmpty) return {};
  const Array list = ArrayOf(value, name).AsList();
  std::vector<double> numbers(list.rows);
  list.ReadColumn(0, 0, numbers);
  return numbers;
}

Array ArrayOfSparse(const MatlabValue& value, const std::string& name) {
  const std::vector<double> starts = ListOf(value.parts.at(0), name);
  const std::vector<double> places = ListOf(value.parts.at(1), name);
  const std::vector<double> entries = ListOf(value.parts.at(2), name);
  const std::size_t rows = value.shape[0];
  const std::size_t columns = value.shape[1];
  const auto index = [&name](double number, std::size_t bound) {
    if (!(number >= 0 && number < static_cast<double>(bound))) Refuse("{} is damaged", name);
    return static_cast<std::size_t>(number);
  };
  if (starts.size() <= columns) Refuse("{} is damaged", name);
  RequireMemory(sizeof(double) * static_cast<double>(rows) * static_cast<double>(columns),
                name + ", which is held dense,");
  std::vector<double> numbers(rows * columns);
  const std::size_t count = std::min(places.size(), entries.size());
  for (std::size_t j = 0; j < columns; ++j) {
    for (std::size_t k = index(starts[j], count + 1); k < index(starts[j + 1], count + 1); ++k)
      numbers[index(places[k], rows) * columns + j] = entries[k];
  }
  return ArrayOfRows(name, std::move(numbers), columns);
}

// Each row of a matrix of characters is one text, in UTF-16.
void AddTexts(const Array& characters, Sheet& sheet) {
  std::vector<double> codes(characters.columns);
  for (std::size_t row = 0; row < characters.rows; ++row) {
    characters.ReadRow(row, codes);
    std::u16string text;
    for (const double code : codes) {
      if (code > 0 && code <= UINT16_MAX) text += static_cast<char16_t>(code);
    }
    sheet.AddText(boost::locale::conv::utf_to_utf<char>(text));
  }
}

Sheet SheetOfCells(const MatlabValue& value, const std::string& name) {
  const std::size_t rows = value.shape[0];
  const std::size_t columns = value.shape[1];
  if (value.parts.size() / rows != columns) Refuse("{} is damaged", name);
  Sheet sheet = NumberedSheet(name, rows == 1 ? 1 : columns);  // A single row is a list.
  for (std::size_t i = 0; i < rows * columns; ++i) {
    const MatlabValue& cell = value.parts[i % columns * rows + i / columns];
    if (cell.kind == Kind::kEmpty) {
      sheet.AddWord("");
    } else if (cell.kind == Kind::kCharacters && cell.shape.front() == 1) {
      AddTexts(ArrayOf(cell, name), sheet);
    } else if (cell.kind == Kind::kNumbers && std::ranges::max(cell.shape) == 1) {
      sheet.AddNumber(ArrayOf(cell, name).At(0, 0));
    } else {
      Refuse("{} is a cell array, and each of its cells must be one number or one text", name);
    }
  }
  return sheet;
}

Contents ContentsOf(const MatlabValue& value, const std::string& name) {
  if (value.kind == Kind::kComplex) Refuse("{} holds complex numbers", name);
  if (value.kind == Kind::kObject) {
    Refuse(
        "{} is an object such as a table, a string or a categorical array; save table2array or "
        "cellstr of it, or use writetable",
        name);
  }
  if (value.kind == Kind::kEmpty || std::ranges::count(value.shape, 0) > 0)
    Refuse("{} is an empty array", name);
  if (value.kind == Kind::kNumbers) return ArrayOf(value, name);
  if (value.shape.size() != 2)
    Refuse("{} has {} dimensions; only 2 fit here", name, value.shape.size());
  if (value.kind == Kind::kSparse) return ArrayOfSparse(value, name);
  if (value.kind == Kind::kCells) return SheetOfCells(value, name);
  Sheet sheet = NumberedSheet(name, 1);
  AddTexts(ArrayOf(value, name), sheet);
  return sheet;
}

}  // namespace

std::size_t StepTowardsMember(const StoredFile& file, const std::vector<std::string>& names) {
  const auto step = std::ranges::find_if(names, [&file](const std::string& name) {
    return (file.member + ".").starts_with(name + ".");
  });
  return step != names.end() ? step - names.begin() : file.Choose(names);
}

// Version 4 has no mark of its own, and `save -ascii` writes text under the same extension.
bool IsMatlab(const StoredFile& file) {
  const std::string_view bytes = file.bytes.view;
  return HasVersion(bytes, kVersion5) || HasVersion(bytes, kVersion73) ||
         (Lowercase(file.path).ends_with(".mat") &&
          std::ranges::count(bytes.substr(0, 4), '\0') >= 2 && !IsIdx(bytes));
}

Contents ReadMatlab(const StoredFile& file) {
  const std::string_view bytes = file.bytes.view;
  if (!file.IsOnDisk())
    Refuse("{} is a MATLAB file, which cannot be gzipped or piped; unpack it first", file.path);
  if (HasVersion(bytes, kVersion5)) RefuseTruncation(bytes, file.path);
  static std::mutex mutex;  // Not every build of HDF5 is safe for threads.
  const std::scoped_lock lock(mutex);
  return ContentsOf(HasVersion(bytes, kVersion73) ? ReadWithHdf5(file) : ReadWithMatio(file),
                    file.name);
}

}  // namespace replicurve
