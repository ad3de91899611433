#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/array.h"

namespace replicurve {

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

// The whole number in up to eight bytes of a header.
[[nodiscard]] std::uint64_t UnsignedIn(std::string_view bytes, std::endian order);

}  // namespace replicurve
