// Any bytes, as any input file, are either read or refused. scripts/fuzz runs this.

#include <minizip/zip.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>
#include <string_view>

#include "io/numeric_file.h"
#include "replicurve/data_set.h"
#include "replicurve/error.h"

namespace {

template <typename Read>
void ReadOrRefuse(const Read& read) {
  try {
    static_cast<void>(read());
  } catch (const replicurve::InputError&) {
    return;
  }
}

// An archive's checksums would stop nearly every mutation. So XML is zipped here, as the parts of a
// workbook, between which the input has zeros.
void WriteWorkbook(const std::string& name, std::string_view parts) {
  zipFile archive = zipOpen64(name.c_str(), APPEND_STATUS_CREATE);
  for (const char* entry : {"xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml",
                            "xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"}) {
    const std::string_view part = parts.substr(0, parts.find('\0'));
    parts.remove_prefix(std::min(part.size() + 1, parts.size()));
    zipOpenNewFileInZip(archive, entry, nullptr, nullptr, 0, nullptr, 0, nullptr, 0, 0);
    zipWriteInFileInZip(archive, part.data(), part.size());
    zipCloseFileInZip(archive);
  }
  zipClose(archive, nullptr);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using replicurve::ReadDataSet;
  static const std::string name = "/proc/self/fd/" + std::to_string(memfd_create("input", 0));
  const std::string_view input(reinterpret_cast<const char*>(bytes), size);
  if (input.starts_with("<workbook")) {
    WriteWorkbook(name, input);
  } else {
    std::ofstream(name, std::ios::binary) << input;
  }
  ReadOrRefuse([] { return replicurve::ReadArray(name); });
  ReadOrRefuse([] { return ReadDataSet({.inputs = name}); });
  ReadOrRefuse(
      [] { return ReadDataSet({.inputs = name, .is_gram = true, .labels = name, .pool = 3}); });
  ReadOrRefuse([] {
    return ReadDataSet({.inputs = name,
                        .label_columns = {"y"},
                        .group_column = "1",
                        .encoded_columns = {"all"},
                        .drop_missing = true});
  });
  return 0;
}
