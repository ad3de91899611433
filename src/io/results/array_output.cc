#include "io/results/array_output.h"

#include <fmt/core.h>
#include <minizip/zip.h>

#include <bit>
#include <deque>

#include "io/results/output_file.h"

namespace replicurve {
namespace {

namespace fs = std::filesystem;

// Version 1 of the format: the header's length in two bytes, and the numbers at a multiple of 64.
void WriteNpy(const Eigen::MatrixXd& values, const std::function<void(std::string_view)>& write) {
  constexpr std::size_t kHeaderBytes = 118;
  const std::string header = fmt::format(
      "{{'descr': '{}f8', 'fortran_order': True, 'shape': ({}, {}), }}",
      std::endian::native == std::endian::little ? '<' : '>', values.rows(), values.cols());
  write(fmt::format("\x93NUMPY\x01{}{}{}{:<{}}\n", '\0', char{kHeaderBytes}, '\0', header,
                    kHeaderBytes - 1));
  for (const auto& column : values.colwise())
    write({reinterpret_cast<const char*>(column.data()), sizeof(double) * column.size()});
}

void SaveNpz(const fs::path& path, std::span<const NamedArray> arrays) {
  OutputFile file(path);
  zipFile archive = zipOpen64(file.draft().c_str(), APPEND_STATUS_CREATE);
  bool written = archive != nullptr;
  for (const auto& [name, values] : arrays) {
    written = written && zipOpenNewFileInZip64(archive, (name + ".npy").c_str(), nullptr, nullptr,
                                               0, nullptr, 0, nullptr, 0, 0, 1) == ZIP_OK;
    WriteNpy(values, [&](std::string_view bytes) {
      written = written && zipWriteInFileInZip(archive, bytes.data(), bytes.size()) == ZIP_OK;
    });
    written = written && zipCloseFileInZip(archive) == ZIP_OK;
  }
  if (zipClose(archive, nullptr) != ZIP_OK || !written) file.Fail();
  file.Commit();
}

}  // namespace

void SaveArrays(const fs::path& path, std::span<const NamedArray> arrays,
                std::span<const fs::path> inputs) {
  if (ExtensionOf(path) == ".npz") return SaveNpz(path, arrays);
  std::deque<OutputFile> files;  // None replaces an earlier one until all are written.
  for (const NamedArray& array : arrays) {
    const fs::path own =
        &array == arrays.data() ? path : fs::path(path).replace_extension(array.name + ".npy");
    CheckOutputPath(own, inputs);
    OutputFile& file = files.emplace_back(own);
    WriteNpy(array.values, [&file](std::string_view bytes) { file.Write(bytes); });
    file.Flush();
  }
  for (OutputFile& file : files) file.Commit();
}

}  // namespace replicurve
