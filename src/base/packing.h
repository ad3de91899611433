#pragma once

#include <Eigen/Core>
#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <cstdint>
#include <sstream>
#include <string>

// Values as bytes that any machine reads back exactly, by cereal. Checkpoints hold such bytes, so
// a change to a `serialize` function that they use is a change of that file format.
namespace cereal {

template <typename Archive>
void serialize(Archive& archive, Eigen::MatrixXd& matrix) {
  std::int64_t rows = matrix.rows();
  std::int64_t columns = matrix.cols();
  archive(rows, columns);
  matrix.resize(rows, columns);
  archive(binary_data(matrix.data(), sizeof(double) * matrix.size()));
}

}  // namespace cereal

namespace replicurve {

template <typename Value>
[[nodiscard]] std::string Pack(const Value& value) {
  std::ostringstream bytes;
  cereal::PortableBinaryOutputArchive{bytes}(value);
  return std::move(bytes).str();
}

template <typename Value>
[[nodiscard]] Value Unpack(std::string bytes) {
  std::istringstream stream(std::move(bytes));
  Value value;
  cereal::PortableBinaryInputArchive{stream}(value);
  return value;
}

}  // namespace replicurve
