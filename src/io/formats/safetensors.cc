// The length of a JSON header in eight bytes, the header, and the tensors. All are little-endian.

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/refuse.h"
#include "io/binary_array.h"
#include "io/formats/formats.h"

namespace replicurve::formats {
namespace {

constexpr std::size_t kLengthBytes = 8;

std::string_view NumpyTypeOf(std::string_view dtype, const std::string& name) {
  using Names = std::pair<std::string_view, std::string_view>;
  constexpr auto kDtypes = std::to_array<Names>({{"F64", "<f8"},
                                                 {"F32", "<f4"},
                                                 {"F16", "<f2"},
                                                 {"BF16", "<bf2"},
                                                 {"I64", "<i8"},
                                                 {"I32", "<i4"},
                                                 {"I16", "<i2"},
                                                 {"I8", "|i1"},
                                                 {"U64", "<u8"},
                                                 {"U32", "<u4"},
                                                 {"U16", "<u2"},
                                                 {"U8", "|u1"},
                                                 {"BOOL", "|b1"}});
  const auto* known = std::ranges::find(kDtypes, dtype, &Names::first);
  if (known == kDtypes.end()) {
    Refuse("{} has the type {}; it must hold floats of 16 bits or more, integers or booleans", name,
           dtype);
  }
  return known->second;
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
  BinaryLayout layout{.type = NumpyTypeOf(tensor.at("dtype").get<std::string>(), file.name)};
  for (const nlohmann::json& extent : tensor.at("shape")) layout.shape.push_back(size_of(extent));
  const std::string_view data = rest.substr(length);
  const std::size_t end =
      std::min<std::size_t>(size_of(tensor.at("data_offsets").at(1)), data.size());
  const std::size_t begin = std::min<std::size_t>(size_of(tensor.at("data_offsets").at(0)), end);
  return ArrayOfBinary(file.name, {data.substr(begin, end - begin), file.bytes.owner}, layout);
} catch (const nlohmann::json::exception&) {
  Refuse("{} has a damaged safetensors header", file.path);
}

}  // namespace replicurve::formats
