#include "io/array.h"

#include <cstring>
#include <utility>

#include "base/memory.h"
#include "base/refuse.h"

namespace replicurve {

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
  const auto copy = [](const char* first, std::size_t stride, std::span<double> values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::memcpy(&values[i], first + i * stride, sizeof(double));
    }
  };
  return {.name = std::move(name),
          .rows = owner->size() / columns,
          .columns = columns,
          .row_stride = columns * sizeof(double),
          .column_stride = sizeof(double),
          .convert = copy,
          .bytes = {{reinterpret_cast<const char*>(owner->data()), owner->size() * sizeof(double)},
                    owner}};
}

}  // namespace replicurve
