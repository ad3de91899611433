#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <vector>

#include "base/refuse.h"
#include "io/binary_array.h"
#include "io/formats/formats.h"
#include "io/formats/sheet_writer.h"

namespace replicurve::formats {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

// The header is a Python dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }
class Header {
 public:
  Header(std::string_view file, const std::string& name) : name_(name) {
    const std::size_t length_at = kMagic.size() + 2;
    if (file.size() < length_at + 4) Refuse("{} is truncated within its header", name);
    const int version = static_cast<unsigned char>(file[kMagic.size()]);
    if (version < 1 || version > 3) Refuse("{} has the unknown .npy version {}", name, version);
    const std::size_t text_at = length_at + (version == 1 ? 2 : 4);
    const std::size_t length =
        UnsignedIn(file.substr(length_at, text_at - length_at), std::endian::little);
    size_ = text_at + length;
    if (file.size() < size_) Refuse("{} is truncated within its header", name);
    text_ = file.substr(text_at, length);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool fortran_order() const { return From("'fortran_order'").starts_with("True"); }

  [[nodiscard]] std::string_view type() const {
    const std::string_view rest = From("'descr'");
    if (!rest.starts_with('\'')) {
      Refuse("{} holds records; save a plain array, as numpy.column_stack makes", name_);
    }
    return rest.substr(1, rest.find('\'', 1) - 1);
  }

  [[nodiscard]] std::vector<std::size_t> shape() const {
    std::vector<std::size_t> lengths;
    for (std::string_view rest = Skip(From("'shape'"), "( "); !rest.starts_with(')');) {
      const auto [end, error] =
          std::from_chars(rest.data(), rest.data() + rest.size(), lengths.emplace_back());
      if (error != std::errc()) Damaged();
      rest = Skip(rest.substr(end - rest.data()), "L, ");
    }
    return lengths;
  }

 private:
  static std::string_view Skip(std::string_view text, std::string_view characters) {
    return text.substr(std::min(text.find_first_not_of(characters), text.size()));
  }

  [[nodiscard]] std::string_view From(std::string_view key) const {
    const std::size_t at = text_.find(key);
    if (at == std::string_view::npos) Damaged();
    return Skip(text_.substr(at + key.size()), ": ");
  }

  [[noreturn]] void Damaged() const { Refuse("{} has a damaged .npy header", name_); }

  const std::string& name_;
  std::string_view text_;
  std::size_t size_ = 0;
};

// Each string has the same room, padded with zeros: for five bytes as "|S5", and for five
// characters of UTF-32 as "<U5".
Sheet SheetOfStrings(std::string_view data, const BinaryLayout& layout, const std::string& name) {
  const std::string_view code = layout.type;
  const std::size_t unit = code[1] == 'U' ? sizeof(char32_t) : 1;
  std::uint32_t length = 0;
  std::from_chars(code.data() + 2, code.data() + code.size(), length);
  if (layout.shape.size() > 2) Refuse("{} holds strings in more than 2 dimensions", name);
  const std::size_t rows = layout.shape.empty() ? 1 : layout.shape[0];
  const std::size_t columns = layout.shape.size() < 2 ? 1 : layout.shape[1];
  if (length == 0 || rows == 0 || columns == 0) Refuse("{} is an empty array", name);
  const std::size_t room = unit * length;
  if (data.size() / room / rows < columns) Refuse("{} is truncated", name);

  const std::endian order = code[0] == '>' ? std::endian::big : std::endian::little;
  SheetWriter writer(name, rows, columns);
  for (std::size_t i = 0; i < rows * columns; ++i) {
    const std::size_t place = layout.by_column ? i % columns * rows + i / columns : i;
    const std::string_view cell = data.substr(place * room, room);
    std::u32string wide;
    for (std::size_t at = 0; unit > 1 && at < room; at += unit)
      wide += static_cast<char32_t>(UnsignedIn(cell.substr(at, unit), order));
    const std::string text =
        unit > 1 ? boost::locale::conv::utf_to_utf<char>(wide) : std::string(cell);
    writer.AddText(text.substr(0, text.find('\0')));
  }
  return std::move(writer).Finish();
}

}  // namespace

bool IsNpy(std::string_view bytes) { return bytes.starts_with(kMagic); }

Contents ParseNpy(const Bytes& bytes, const std::string& name) {
  if (!IsNpy(bytes.view)) Refuse("{} is not a .npy array", name);
  const Header header(bytes.view, name);
  const std::string_view code = header.type();
  if (code.ends_with('O')) {
    Refuse(
        "{} holds pickled objects, which are never loaded; save array.astype(str) or "
        "array.astype(float)",
        name);
  }
  const BinaryLayout layout{code, header.shape(), header.fortran_order()};
  const std::string_view data = bytes.view.substr(header.size());
  if (code.find_first_of("SU") == 1) return SheetOfStrings(data, layout, name);
  return ArrayOfBinary(name, {data, bytes.owner}, layout);
}

}  // namespace replicurve::formats
