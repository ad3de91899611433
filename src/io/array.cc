#include "io/array.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/refuse.h"

namespace replicurve {
namespace {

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

// bfloat16: the upper half of a single-precision number.
struct BrainFloat {
  explicit operator double() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }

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
    TypeOf<std::uint16_t>("u2"), TypeOf<std::uint8_t>("u1"),  TypeOf<std::uint8_t>("b1"),
    TypeOf<BrainFloat>("bf2")};

// Dimensions after the first are joined with the last one running fastest, whatever the file's
// layout. In Fortran's, each column is contiguous, but they come in another order.
Bytes InRowMajorOrder(const Array& array, std::span<const std::size_t> joined) {
  const std::size_t column_bytes = array.column_stride;
  RequireMemory(static_cast<double>(column_bytes * array.columns), array.name);
  std::string bytes;
  bytes.reserve(column_bytes * array.columns);
  for (std::size_t column = 0; column < array.columns; ++column) {
    std::size_t stored = 0;
    std::size_t rest = column;
    for (std::size_t axis = joined.size(); axis-- > 0; rest /= joined[axis])
      stored = stored * joined[axis] + rest % joined[axis];
    bytes += array.bytes.view.substr(stored * column_bytes, column_bytes);
  }
  return OwnBytes(std::move(bytes));
}

}  // namespace

double Array::At(std::size_t row, std::size_t column) const {
  double value = 0;
  ReadColumn(column, row, {&value, 1});
  return value;
}

Array Array::Transposed() const {
  return {name, columns, rows, column_stride, row_stride, convert, bytes, column_names, row_names};
}

bool Array::StartsWithColumnNumbers() const {
  std::size_t column = 0;
  while (column < columns && At(0, column) == static_cast<double>(column)) ++column;
  return column == columns;
}

void Array::DropFirstRow() {
  bytes.view.remove_prefix(row_stride);
  --rows;
}

Array Array::AsList() const {
  if (rows != 1 && columns != 1) {
    Refuse("{} must be one row or one column of numbers, not {} x {}", name, rows, columns);
  }
  return columns == 1 ? *this : Transposed();
}

Eigen::MatrixXd MatrixOf(const Array& array) {
  RequireMemory(sizeof(double) * static_cast<double>(array.rows * array.columns), array.name);
  Eigen::MatrixXd matrix(array.rows, array.columns);
  for (Eigen::Index j = 0; j < matrix.cols(); ++j) {
    array.ReadColumn(j, 0, {matrix.col(j).data(), array.rows});
  }
  return matrix;
}

Array ArrayOfRows(std::string name, std::vector<double> numbers, std::size_t columns) {
  const auto owner = std::make_shared<const std::vector<double>>(std::move(numbers));
  const Bytes bytes{{reinterpret_cast<const char*>(owner->data()), owner->size() * sizeof(double)},
                    owner};
  return {std::move(name), owner->size() / columns, columns, columns * sizeof(double),
          sizeof(double),  Convert<double, false>,  bytes};
}

Array ArrayOfBinary(const std::string& name, const Bytes& data, const BinaryLayout& layout) {
  const std::string_view code = layout.type;
  const auto* type = std::ranges::find(kTypes, code.substr(code.empty() ? 0 : 1), &Type::code);
  if (type == kTypes.end()) {
    Refuse("{} has the type '{}'; it must hold floats, integers or booleans", name, code);
  }
  const bool swapped = code.front() == (std::endian::native == std::endian::little ? '>' : '<');

  const bool packed = layout.strides.empty();
  const std::size_t held = packed ? data.view.size() / type->size : SIZE_MAX - 1;
  std::size_t count = 1;
  for (const std::size_t length : layout.shape) {
    if (length == 0) Refuse("{} is an empty array", name);
    count = length > held / count ? held + 1 : count * length;
  }
  if (count > held) {
    Refuse("{} is truncated: its header claims {} numbers, but it holds {}", name,
           layout.shape.empty() ? "1" : fmt::to_string(fmt::join(layout.shape, " x ")), held);
  }
  const std::size_t rows = layout.shape.empty() ? 1 : layout.shape.front();
  const std::size_t columns = count / rows;
  Array array{.name = name,
              .rows = rows,
              .columns = columns,
              .row_stride = type->size * (layout.by_column ? 1 : columns),
              .column_stride = type->size * (layout.by_column ? rows : 1),
              .convert = swapped ? type->swapped : type->native,
              .bytes = data,
              .dimensions = layout.shape.size()};
  if (packed && layout.by_column && array.dimensions > 2)
    array.bytes = InRowMajorOrder(array, std::span(layout.shape).subspan(1));
  if (packed) return array;
  array.row_stride = layout.strides.front();
  array.column_stride = layout.strides.back();
  if (layout.shape.size() > 2 || layout.strides.size() != layout.shape.size() ||
      (rows - 1) * array.row_stride + (columns - 1) * array.column_stride + type->size >
          data.view.size())
    Refuse("the strides of {} do not fit its shape and its bytes", name);
  return array;
}

}  // namespace replicurve
