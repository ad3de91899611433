#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace replicurve {

// A view of bytes that keeps them alive.
struct Bytes {
  std::string_view view;
  std::shared_ptr<const void> owner;
};

[[nodiscard]] Bytes OwnBytes(std::string bytes);

// Maps a regular file, and reads a pipe. Throws InputError if it cannot.
[[nodiscard]] Bytes ReadBytes(const std::filesystem::path& path);

// The whole number in up to eight bytes of a header.
[[nodiscard]] std::uint64_t UnsignedIn(std::string_view bytes, std::endian order);

[[nodiscard]] std::string_view WithoutByteOrderMark(std::string_view text);

// Without a byte-order mark. Throws InputError unless it could be UTF-8 text.
[[nodiscard]] std::string_view TextOf(std::string_view bytes, const std::string& name);

// In UTF-8, if a byte-order mark says that they are UTF-16, as Excel's "Unicode text" is; any other
// bytes as they are. Throws InputError if the UTF-16 is damaged.
[[nodiscard]] Bytes Decoded(const Bytes& bytes, const std::string& name);

// What a gzip file holds; any other bytes as they are. Throws InputError if it is damaged.
[[nodiscard]] Bytes Unzipped(const Bytes& bytes, const std::string& name);

}  // namespace replicurve
