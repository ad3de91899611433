// Formats that are not read. Each message names a way to bring the data in.

#include <algorithm>
#include <array>

#include "base/refuse.h"
#include "io/formats/zip_archive.h"

namespace replicurve {
namespace {

struct Unsupported {
  std::string_view mark;
  std::string_view kind;
  std::string_view advice;
};

constexpr std::string_view kSaveAsXlsx = "save it as .xlsx or CSV";
constexpr std::string_view kUnpack = "unpack it first";
constexpr std::string_view kSaveFromR = "save the table with write.csv";
constexpr std::string_view kFromFeather =
    "the Python module takes it from pandas, as data=pandas.read_feather(FILE)";

// The mark is the start of the file.
constexpr auto kUnsupportedFiles = std::to_array<Unsupported>({
    {"PAR1\x15", "a Parquet file",
     "the Python module takes it from pandas, as data=pandas.read_parquet(FILE)"},
    {{"ARROW1\0", 7}, "a Feather or Arrow file", kFromFeather},
    {{"FEA1\0", 5}, "a Feather file", kFromFeather},
    {"\x89HDF", "an HDF5 file",
     "the Python module takes its arrays from h5py, and its tables from pandas.read_hdf"},
    {{"SQLite format 3\0", 16},
     "an SQLite database",
     "the Python module takes its tables from pandas.read_sql"},
    {"\xD0\xCF\x11\xE0", "an .xls workbook, or one with a password",
     "save it as .xlsx or CSV, without a password"},
    {{"X\n\0\0\0", 5}, "an R object", kSaveFromR},
    {"RDX2\nX\n", "an R workspace", kSaveFromR},
    {"RDX3\nX\n", "an R workspace", kSaveFromR},
    {"BZh91AY&SY", "compressed with bzip2", kUnpack},
    {"\xFD"
     "7zXZ",
     "compressed with xz", kUnpack},
    {"\x28\xB5\x2F\xFD", "compressed with zstd", kUnpack},
    {"7z\xBC\xAF", "a 7-Zip archive", kUnpack},
});

// The mark is the end of an entry's name.
constexpr auto kUnsupportedArchives = std::to_array<Unsupported>({
    {"META-INF/manifest.xml", "an OpenDocument file", kSaveAsXlsx},
    {"xl/workbook.bin", "an .xlsb workbook", kSaveAsXlsx},
    {"/data.pkl", "a PyTorch pickle", "save its tensors with safetensors.torch.save_file"},
});

[[noreturn]] void RefuseAs(const Unsupported& format, const std::string& name) {
  Refuse("{} is {}, which replicurve does not read; {}", name, format.kind, format.advice);
}

}  // namespace

void RefuseUnsupported(std::string_view bytes, const std::string& name) {
  for (const Unsupported& format : kUnsupportedFiles) {
    if (bytes.starts_with(format.mark)) RefuseAs(format, name);
  }
  // The protocols 2 to 5 of pickle start with their number.
  if (bytes.size() > 1 && bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5) {
    Refuse(
        "{} is a pickle, which could run code and is never loaded; if you trust it, the Python "
        "module takes it from pandas, as data=pandas.read_pickle(FILE)",
        name);
  }
}

void RefuseUnsupported(const ZipArchive& archive, const std::string& name) {
  for (const Unsupported& format : kUnsupportedArchives) {
    const auto marks_it = [&](const std::string& entry) { return entry.ends_with(format.mark); };
    if (std::ranges::any_of(archive.entries(), marks_it)) RefuseAs(format, name);
  }
}

}  // namespace replicurve
