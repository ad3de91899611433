#include "io/formats/zip_archive.h"

#include <zip.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "base/memory.h"
#include "base/refuse.h"
#include "io/formats/c_library.h"

namespace replicurve {
namespace {

// The minizip of Debian 12 misreads zip64, in which NumPy saves archives from 2 GiB on.
struct Libzip : SharedLibrary {
  Libzip() : SharedLibrary(REPLICURVE_LIBZIP, ".npz, .xlsx and .zip files") {}

  REPLICURVE_IMPORT(zip_source_buffer_create);
  REPLICURVE_IMPORT(zip_source_file_create);
  REPLICURVE_IMPORT(zip_source_free);
  REPLICURVE_IMPORT(zip_open_from_source);
  REPLICURVE_IMPORT(zip_discard);
  REPLICURVE_IMPORT(zip_get_num_entries);
  REPLICURVE_IMPORT(zip_get_name);
  REPLICURVE_IMPORT(zip_stat);
  REPLICURVE_IMPORT(zip_strerror);
  REPLICURVE_IMPORT(zip_fopen_index);
  REPLICURVE_IMPORT(zip_fread);
  REPLICURVE_IMPORT(zip_fclose);
};

}  // namespace

bool IsZip(std::string_view bytes) {
  return bytes.starts_with("PK\3\4") || bytes.starts_with("PK\5\6");
}

ZipArchive::ZipArchive(const StoredFile& file)
    : path_(file.path), bytes_(file.bytes), archive_(nullptr, Loaded<Libzip>().zip_discard) {
  const auto& libzip = Loaded<Libzip>();
  // Pages that are read through the file's mapping would count as this process's memory.
  zip_source_t* source =
      file.IsOnDisk()
          ? libzip.zip_source_file_create(path_.c_str(), 0, 0, nullptr)
          : libzip.zip_source_buffer_create(bytes_.view.data(), bytes_.view.size(), 0, nullptr);
  archive_.reset(libzip.zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (!archive_) {
    libzip.zip_source_free(source);
    Refuse("{} is truncated, or is a damaged archive", path_);
  }
  for (zip_int64_t i = 0; i < libzip.zip_get_num_entries(archive_.get(), 0); ++i) {
    const char* name = libzip.zip_get_name(archive_.get(), i, 0);
    const std::string_view entry = name != nullptr ? name : "/";
    if (!entry.ends_with('/') && !entry.starts_with("__MACOSX/")) entries_.emplace_back(entry);
  }
}

std::vector<std::string> ZipArchive::Members() const {
  constexpr std::string_view kNpy = ".npy";
  std::vector<std::string> members = entries_;
  for (std::string& name : members)
    name.resize(name.size() - (name.ends_with(kNpy) ? kNpy.size() : 0));
  return members;
}

Bytes ZipArchive::Read(const std::string& entry) const {
  const auto& libzip = Loaded<Libzip>();
  zip_stat_t about{};
  const std::unique_ptr<zip_file_t, decltype(libzip.zip_fclose)> stream(
      libzip.zip_stat(archive_.get(), entry.c_str(), 0, &about) == 0
          ? libzip.zip_fopen_index(archive_.get(), about.index, 0)
          : nullptr,
      libzip.zip_fclose);
  if (!stream)
    Refuse("cannot read {} in {}: {}", entry, path_, libzip.zip_strerror(archive_.get()));
  RequireMemory(static_cast<double>(about.size), fmt::format("{} in {}", entry, path_));

  // libzip compares the checksum only when it is asked for more than there is.
  const std::size_t capacity = about.size + 1;
  const std::shared_ptr<char> buffer(static_cast<char*>(std::malloc(capacity)), std::free);
  if (!buffer) throw std::bad_alloc();
  std::size_t size = 0;
  zip_int64_t count = 0;
  do {
    constexpr std::size_t kBlockBytes = 1 << 18;  // Still in the cache for the checksum.
    count =
        libzip.zip_fread(stream.get(), buffer.get() + size, std::min(kBlockBytes, capacity - size));
    if (count > 0) size += count;
  } while (count > 0);
  if (count < 0 || size != about.size)
    Refuse("{} is damaged: its member {} cannot be read", path_, entry);
  return {{buffer.get(), size}, buffer};
}

}  // namespace replicurve
