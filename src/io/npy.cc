#include "io/npy.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include "support/numbers.h"
#include "support/refuse.h"

namespace replicurve {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

// IEEE 754 half precision: a sign, five bits of exponent and ten of fraction.
struct Half {
  explicit operator double() const {
    const int exponent = (bits >> 10) & 0x1f;
    const int fraction = bits & 0x3ff;
    double size = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
    if (exponent == 0x1f) size = fraction == 0 ? kInfinity : kNan;
    return (bits & 0x8000) != 0 ? -size : size;
  }

  std::uint16_t bits;
};

template <typename Stored, bool kSwapped>
void Convert(const char* first, std::size_t stride, std::span<double> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::array<char, sizeof(Stored)> raw{};
    std::memcpy(raw.data(), first + i * stride, raw.size());
    if constexpr (kSwapped) std::ranges::reverse(raw);
    values[i] = static_cast<double>(std::bit_cast<Stored>(raw));
  }
}

struct Type {
  std::string_view code;
  std::size_t size;
  Array::Convert native;
  Array::Convert swapped;
};

template <typename Stored>
constexpr Type TypeOf(std::string_view code) {
  return {code, sizeof(Stored), Convert<Stored, false>, Convert<Stored, true>};
}

constexpr std::array kTypes = {
    TypeOf<double>("f8"),        TypeOf<float>("f4"),         TypeOf<Half>("f2"),
    TypeOf<std::int64_t>("i8"),  TypeOf<std::int32_t>("i4"),  TypeOf<std::int16_t>("i2"),
    TypeOf<std::int8_t>("i1"),   TypeOf<std::uint64_t>("u8"), TypeOf<std::uint32_t>("u4"),
    TypeOf<std::uint16_t>("u2"), TypeOf<std::uint8_t>("u1"),  TypeOf<std::uint8_t>("b1")};

// The header is a Python dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }
class Header {
 public:
  Header(std::string_view file, const std::string& name) : name_(name) {
    const std::size_t length_at = kMagic.size() + 2;
    if (file.size() < length_at + 4) Refuse("{} is truncated within its header", name);
    const int version = static_cast<unsigned char>(file[kMagic.size()]);
    if (version < 1 || version > 3) Refuse("{} has the unknown .npy version {}", name, version);
    const std::size_t text_at = length_at + (version == 1 ? 2 : 4);
    std::size_t length = 0;
    for (std::size_t i = text_at; i-- > length_at;) {
      length = 256 * length + static_cast<unsigned char>(file[i]);
    }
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

}  // namespace

bool IsNpy(const Bytes& bytes) { return bytes.view.starts_with(kMagic); }

Array ParseNpy(const Bytes& bytes, const std::string& name) {
  if (!IsNpy(bytes)) Refuse("{} is not a .npy array", name);
  const Header header(bytes.view, name);
  const std::string_view code = header.type();
  if (code.ends_with('O')) Refuse("{} holds pickled objects, which are never loaded", name);
  const auto* type = std::ranges::find(kTypes, code.substr(code.empty() ? 0 : 1), &Type::code);
  if (type == kTypes.end()) {
    Refuse("{} has the type '{}'; it must hold floats, integers or booleans", name, code);
  }
  const bool swapped = code.front() == (std::endian::native == std::endian::little ? '>' : '<');

  std::vector<std::size_t> shape = header.shape();
  if (shape.size() > 2) Refuse("{} has {} dimensions; at most 2 fit here", name, shape.size());
  shape.resize(2, 1);
  const std::size_t rows = shape[0];
  const std::size_t columns = shape[1];
  if (rows == 0 || columns == 0) Refuse("{} is an empty array", name);
  const std::string_view data = bytes.view.substr(header.size());
  if (data.size() / type->size / rows < columns) {
    Refuse("{} is truncated: its header claims {} x {} numbers, but it holds {}", name, rows,
           columns, data.size() / type->size);
  }
  const bool by_column = header.fortran_order();
  return {.name = name,
          .rows = rows,
          .columns = columns,
          .row_stride = type->size * (by_column ? 1 : columns),
          .column_stride = type->size * (by_column ? rows : 1),
          .convert = swapped ? type->swapped : type->native,
          .bytes = {data, bytes.owner}};
}

}  // namespace replicurve
