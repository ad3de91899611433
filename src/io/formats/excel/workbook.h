#pragma once

#include <chrono>
#include <utility>

#include "io/formats/excel/xml.h"
#include "io/formats/zip_archive.h"

namespace replicurve {

// What the sheets of an .xlsx file have in common (ECMA-376, part 1, chapter 18).
struct Workbook {
  struct Tab {
    std::string name;
    std::string entry;  // In the archive.
    bool hidden = false;
  };

  // A date or a time is stored as a number of days, and only its cell's style tells it apart.
  enum class Style { kNumber, kDate, kTime };

  Workbook(const ZipArchive& archive, const std::string& path);

  std::vector<Tab> tabs;  // Those with cells; a chart may have a tab too.
  std::vector<std::string> shared_strings;
  std::vector<Style> styles;
  std::chrono::sys_days epoch = std::chrono::year(1899) / 12 / 30;
  bool awaits_calculation = false;  // Its writer asks a spreadsheet to work out the formulas.
};

// Joins the runs of a string, which may change fonts, and leaves out its guide to pronunciation.
struct RichText {
  void Open(const XmlTag& tag) { phonetic = phonetic || tag.name == "rPh"; }
  void Close(std::string_view name, const std::string& text) {
    if (name == "rPh") phonetic = false;
    if (name == "t" && !phonetic) joined += text;
  }
  [[nodiscard]] std::string Take() { return std::exchange(joined, {}); }

  std::string joined;
  bool phonetic = false;
};

// The whole number that the text starts with, or 0.
[[nodiscard]] std::size_t IndexIn(std::string_view text);

}  // namespace replicurve
