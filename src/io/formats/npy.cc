// A mark, the version in two bytes, the length of the header, the header, and the numbers.

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <vector>

#include "base/refuse.h"
#include "io/formats/formats.h"
#include "io/text/numbers.h"

namespace replicurve {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

std::string_view WithoutLeading(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

// The header is a Python dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }
BinaryLayout ParseNpyHeader(std::string_view header, const std::string& name) {
  const auto value_of = [&](std::string_view key) {
    const std::size_t at = header.find(key);
    if (at == std::string_view::npos) Refuse("{} has a damaged .npy header", name);
    return WithoutLeading(header.substr(at + key.size()), ": ");
  };
  const std::string_view type = value_of("'descr'");
  if (!type.starts_with('\''))
    Refuse("{} holds records; save a plain array, as numpy.column_stack makes", name);
  BinaryLayout layout{.type = type.substr(1, type.find('\'', 1) - 1),
                      .by_column = value_of("'fortran_order'").starts_with("True")};
  for (std::string_view rest = WithoutLeading(value_of("'shape'"), "( "); !rest.starts_with(')');) {
    const auto [end, error] =
        std::from_chars(rest.data(), rest.data() + rest.size(), layout.shape.emplace_back());
    if (error != std::errc()) Refuse("{} has a damaged .npy header", name);
    rest = WithoutLeading(rest.substr(end - rest.data()), "L, ");
  }
  return layout;
}

// Each string has the same room, padded with zeros: for five bytes as "|S5", and for five
// characters of UTF-32 as "<U5".
Sheet SheetOfStrings(std::string_view data, const BinaryLayout& layout, const std::string& name) {
  const std::string_view code = layout.type;
  const std::size_t unit = code[1] == 'U' ? sizeof(char32_t) : 1;
  const std::size_t length = ParseIndex(code.substr(2)).value_or(0);
  if (layout.shape.size() > 2) Refuse("{} holds strings in more than 2 dimensions", name);
  const std::size_t rows = layout.shape.empty() ? 1 : layout.shape[0];
  const std::size_t columns = layout.shape.size() < 2 ? 1 : layout.shape[1];
  if (length == 0 || rows == 0 || columns == 0) Refuse("{} is an empty array", name);
  const std::size_t room = unit * length;
  if (data.size() / room / rows < columns) Refuse("{} is truncated", name);

  const std::endian order = code[0] == '>' ? std::endian::big : std::endian::little;
  Sheet sheet = NumberedSheet(name, rows == 1 ? 1 : columns);  // A single row is a list.
  for (std::size_t i = 0; i < rows * columns; ++i) {
    const std::size_t place = layout.by_column ? i % columns * rows + i / columns : i;
    const std::string_view cell = data.substr(place * room, room);
    std::u32string wide;
    for (std::size_t at = 0; unit > 1 && at < room; at += unit)
      wide += static_cast<char32_t>(UnsignedIn(cell.substr(at, unit), order));
    const std::string text =
        unit > 1 ? boost::locale::conv::utf_to_utf<char>(wide) : std::string(cell);
    sheet.AddText(text.substr(0, text.find('\0')));
  }
  return sheet;
}

}  // namespace

bool IsNpy(std::string_view bytes) { return bytes.starts_with(kMagic); }

Contents ParseNpy(const Bytes& bytes, const std::string& name) {
  const std::string_view file = bytes.view;
  if (!IsNpy(file)) Refuse("{} is not a .npy array", name);
  const std::size_t length_at = kMagic.size() + 2;
  if (file.size() < length_at + 4) Refuse("{} is truncated within its header", name);
  const int version = static_cast<unsigned char>(file[kMagic.size()]);
  if (version < 1 || version > 3) Refuse("{} has the unknown .npy version {}", name, version);
  const std::size_t header_at = length_at + (version == 1 ? 2 : 4);
  const std::size_t length =
      UnsignedIn(file.substr(length_at, header_at - length_at), std::endian::little);
  if (file.size() < header_at + length) Refuse("{} is truncated within its header", name);
  const BinaryLayout layout = ParseNpyHeader(file.substr(header_at, length), name);
  if (layout.type.ends_with('O')) {
    Refuse(
        "{} holds pickled objects, which are never loaded; save array.astype(str) or "
        "array.astype(float)",
        name);
  }
  const std::string_view data = file.substr(header_at + length);
  if (layout.type.find_first_of("SU") == 1) return SheetOfStrings(data, layout, name);
  return ArrayOfBinary(name, {data, bytes.owner}, layout);
}

}  // namespace replicurve
