// The length of a JSON header in eight bytes, the header, and the tensors. All are little-endian.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/refuse.h"
#include "io/formats/formats.h"

namespace replicurve {
namespace {

constexpr std::size_t kLengthBytes = 8;

// NumPy counts bytes, where safetensors counts bits.
std::string NumpyTypeOf(const std::string& dtype, const std::string& name) {
  if (dtype == "BOOL") return "|b1";
  if (!IsAmong(dtype, {"F64", "F32", "F16", "BF16", "I64", "I32", "I16", "I8", "U64", "U32", "U16",
                       "U8"})) {
    Refuse("{} has the type {}; it must hold floats of 16 bits or more, integers or booleans", name,
           dtype);
  }
  const std::size_t bits = dtype.find_first_of("1368");
  return fmt::format("<{}{}", Lowercase(dtype.substr(0, bits)), std::stoi(dtype.substr(bits)) / 8);
}

}  // namespace

bool IsSafetensors(std::string_view bytes) {
  return bytes.size() > kLengthBytes && bytes[kLengthBytes] == '{' &&
         UnsignedIn(bytes.substr(0, kLengthBytes), std::endian::little) <= UINT32_MAX;
}

Array ReadSafetensors(const StoredFile& file) try {
  const std::string_view rest = file.bytes.view.substr(kLengthBytes);
  const std::size_t length =
      UnsignedIn(file.bytes.view.substr(0, kLengthBytes), std::endian::little);
  if (rest.size() < length) Refuse("{} is truncated within its header", file.path);
  const nlohmann::json header = nlohmann::json::parse(rest.substr(0, length));
  std::vector<std::string> tensors;
  for (const auto& item : header.items()) {
    if (item.key() != "__metadata__") tensors.push_back(item.key());
  }
  const nlohmann::json& tensor = header.at(tensors[file.Choose(tensors)]);
  const auto size_of = [](const nlohmann::json& number) {
    return number.get_ref<const nlohmann::json::number_unsigned_t&>();
  };
  const std::string type = NumpyTypeOf(tensor.at("dtype").get<std::string>(), file.name);
  BinaryLayout layout{.type = type};
  for (const nlohmann::json& extent : tensor.at("shape")) layout.shape.push_back(size_of(extent));
  const std::string_view data = rest.substr(length);
  const std::size_t end =
      std::min<std::size_t>(size_of(tensor.at("data_offsets").at(1)), data.size());
  const std::size_t begin = std::min<std::size_t>(size_of(tensor.at("data_offsets").at(0)), end);
  return ArrayOfBinary(file.name, {data.substr(begin, end - begin), file.bytes.owner}, layout);
} catch (const nlohmann::json::exception&) {
  Refuse("{} has a damaged safetensors header", file.path);
}

}  // namespace replicurve
