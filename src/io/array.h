#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "io/bytes.h"

namespace replicurve {

// A matrix of numbers, in whatever type and order its file has. A list is one column.
struct Array {
  using Convert = void (*)(const char* first, std::size_t stride, std::span<double> values);

  void ReadColumn(std::size_t column, std::size_t first_row, std::span<double> values) const {
    convert(bytes.view.data() + first_row * row_stride + column * column_stride, row_stride,
            values);
  }
  void ReadRow(std::size_t row, std::span<double> values) const {
    convert(bytes.view.data() + row * row_stride, column_stride, values);
  }
  [[nodiscard]] double At(std::size_t row, std::size_t column) const;

  [[nodiscard]] Array Transposed() const;
  [[nodiscard]] Array AsList() const;  // Throws InputError unless it is one row or one column.

  // pandas heads columns that have no names with 0, 1, 2, ...
  [[nodiscard]] bool StartsWithColumnNumbers() const;
  void DropFirstRow();

  std::string name;  // For messages.
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t row_stride = 0;  // In bytes.
  std::size_t column_stride = 0;
  Convert convert = nullptr;
  Bytes bytes;
  std::vector<std::string> row_names;  // Of text that has them.
  std::vector<std::string> column_names;
  std::size_t dimensions = 2;  // In the file. Those after the first are joined into the columns.
};

[[nodiscard]] Eigen::MatrixXd MatrixOf(const Array& array);

// Takes over numbers that are stored row by row.
[[nodiscard]] Array ArrayOfRows(std::string name, std::vector<double> numbers, std::size_t columns);

struct BinaryLayout {
  std::string_view type;  // As NumPy names it: byte order, kind and size, such as "<f8".
  std::vector<std::size_t> shape;
  bool by_column = false;
  std::vector<std::size_t> strides;  // In bytes, of a list or matrix that is not packed.
};

// The numbers stay in `data`, unless more than two dimensions are stored by column. Throws
// InputError unless they are floats, integers or booleans, and all there. "<bf2" is bfloat16.
[[nodiscard]] Array ArrayOfBinary(const std::string& name, const Bytes& data,
                                  const BinaryLayout& layout);

}  // namespace replicurve
