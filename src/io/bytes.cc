#include "io/bytes.h"

#include <iconv.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <boost/iostreams/device/mapped_file.hpp>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <new>
#include <system_error>
#include <utility>

#include "base/memory.h"
#include "base/refuse.h"

namespace replicurve {

Bytes OwnBytes(std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {*owner, owner};
}

Bytes ReadBytes(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) Refuse("cannot read {}: {}", path.string(), std::generic_category().message(errno));
  if (is_directory(path)) Refuse("cannot read {}: it is a folder", path.string());
  if (!is_regular_file(path) || file_size(path) == 0) {
    return OwnBytes({std::istreambuf_iterator<char>(file), {}});
  }
  const auto mapping = std::make_shared<const boost::iostreams::mapped_file_source>(path.string());
  return {{mapping->data(), mapping->size()}, mapping};
}

std::uint64_t UnsignedIn(std::string_view bytes, std::endian order) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const char byte = bytes[order == std::endian::big ? i : bytes.size() - 1 - i];
    number = 256 * number + static_cast<unsigned char>(byte);
  }
  return number;
}

std::string_view WithoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

std::string_view TextOf(std::string_view bytes, const std::string& name) {
  if (bytes.find('\0') != std::string_view::npos)
    Refuse("{} is neither text nor in a format that replicurve reads; save it as text in UTF-8",
           name);
  return WithoutByteOrderMark(bytes);
}

Bytes Decoded(const Bytes& bytes, const std::string& name) {
  if (!bytes.view.starts_with("\xFF\xFE") && !bytes.view.starts_with("\xFE\xFF")) return bytes;
  std::size_t unread = bytes.view.size();
  std::size_t room = unread / 2 * 3;  // Two bytes become at most three.
  RequireMemory(static_cast<double>(room), name);
  std::string text(room, '\0');
  char* in = const_cast<char*>(bytes.view.data());
  char* out = text.data();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw std::system_error(errno, std::generic_category(), "cannot convert from UTF-16");
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  if (unread > 0) Refuse("{} is truncated or damaged UTF-16 text", name);
  text.resize(text.size() - room);
  return OwnBytes(std::move(text));
}

// Several gzip streams may follow each other, and tapes and archivers pad them with zeros.
Bytes Unzipped(const Bytes& bytes, const std::string& name) {
  constexpr int kExpectGzip = 16;
  constexpr std::size_t kBlockBytes = 1 << 16;
  if (!bytes.view.starts_with("\x1f\x8b")) return bytes;
  z_stream stream{};
  if (inflateInit2(&stream, kExpectGzip + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ending(&stream, inflateEnd);
  std::string contents;
  std::array<char, kBlockBytes> block{};
  std::string_view rest = bytes.view;
  for (int status = Z_OK; status != Z_STREAM_END || !rest.empty();) {
    const auto offered = static_cast<uInt>(std::min(rest.size(), kBlockBytes));
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(rest.data()));
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END)
      Refuse("{} is a truncated or damaged gzip file", name);
    rest.remove_prefix(offered - stream.avail_in);
    RequireMemory(3 * static_cast<double>(contents.size()), name);  // A string doubles to grow.
    contents.append(block.data(), block.size() - stream.avail_out);
    if (status == Z_STREAM_END) {
      rest.remove_prefix(std::min(rest.find_first_not_of('\0'), rest.size()));
      inflateReset(&stream);
    }
  }
  return OwnBytes(std::move(contents));
}

}  // namespace replicurve
