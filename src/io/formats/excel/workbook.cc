#include "io/formats/excel/workbook.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>

namespace replicurve {
namespace {

using Style = Workbook::Style;

constexpr const char* kWorkbookEntry = "xl/workbook.xml";

bool IsTrue(std::string_view flag) { return flag == "1" || flag == "true"; }

// The formats that a file need not spell out. From 27 to 36, and from 50 on, they are East Asian
// and Thai.
Style BuiltInStyle(std::size_t id) {
  const auto within = [id](std::size_t first, std::size_t last) {
    return id >= first && id <= last;
  };
  if (within(18, 21) || within(45, 47)) return Style::kTime;
  return within(14, 22) || within(27, 36) || within(50, 58) || within(71, 81) ? Style::kDate
                                                                              : Style::kNumber;
}

// In a code such as `yyyy-mm-dd` or `0.0 "days"`, only some letters stand for parts of a date: not
// those in quotes, after \, _ or *, or in brackets, unless they are elapsed time such as [h].
Style StyleOfCode(std::string_view mixed_case) {
  const std::string code = Lowercase(mixed_case);
  std::string letters;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i] == '\\' || code[i] == '_' || code[i] == '*') {
      ++i;
    } else if (code[i] == '"' || code[i] == '[') {
      const std::size_t end = code.find(code[i] == '"' ? '"' : ']', i + 1);
      if (end == std::string::npos) break;
      if (code[i] == '[' && code.find_first_not_of("hms", i + 1) == end) return Style::kTime;
      i = end;
    } else {
      letters += code[i];
    }
  }
  const auto has = [&](const char* any) { return letters.find_first_of(any) != std::string::npos; };
  if (has("yd")) return Style::kDate;
  if (has("hs")) return Style::kTime;
  return has("m") ? Style::kDate : Style::kNumber;
}

std::vector<Style> ReadStyles(std::string_view xml, const std::string& path) {
  std::map<std::size_t, Style> custom;
  std::vector<Style> styles;
  bool of_cells = false;
  const auto open = [&](const XmlTag& tag) {
    const std::size_t id = IndexIn(tag["numFmtId"]);
    if (tag.name == "numFmt") custom.emplace(id, StyleOfCode(tag["formatCode"]));
    if (tag.name == "cellXfs") of_cells = true;
    if (tag.name == "xf" && of_cells)
      styles.push_back(custom.contains(id) ? custom[id] : BuiltInStyle(id));
  };
  const auto close = [&](std::string_view name, const std::string&) {
    if (name == "cellXfs") of_cells = false;
  };
  VisitXml(xml, path, {open, close});
  return styles;
}

std::vector<std::string> ReadSharedStrings(std::string_view xml, const std::string& path) {
  std::vector<std::string> strings;
  RichText string;
  const auto close = [&](std::string_view name, const std::string& text) {
    string.Close(name, text);
    if (name == "si") strings.push_back(string.Take());
  };
  VisitXml(xml, path, {[&](const XmlTag& tag) { string.Open(tag); }, close});
  return strings;
}

}  // namespace

bool IsWorkbook(const ZipArchive& archive) {
  return std::ranges::count(archive.entries(), kWorkbookEntry) > 0;
}

Workbook::Workbook(const ZipArchive& archive, const std::string& path) {
  std::map<std::string, std::string, std::less<>> worksheets;  // From their ids to their entries.
  const auto follow = [&](const XmlTag& link) {
    const std::string entry =
        (std::filesystem::path("/xl") / link["Target"]).lexically_normal().relative_path();
    const std::string_view type = link["Type"];
    if (type.ends_with("/worksheet")) worksheets.emplace(link["Id"], entry);
    if (type.ends_with("/styles")) styles = ReadStyles(archive.Read(entry).view, path);
    if (type.ends_with("/sharedStrings"))
      shared_strings = ReadSharedStrings(archive.Read(entry).view, path);
  };
  VisitXml(archive.Read("xl/_rels/workbook.xml.rels").view, path, {follow});

  const auto open = [&](const XmlTag& tag) {
    if (tag.name == "workbookPr" && IsTrue(tag["date1904"]))
      epoch = std::chrono::year(1904) / 1 / 1;
    if (tag.name == "calcPr") awaits_calculation = IsTrue(tag["fullCalcOnLoad"]);
    const auto worksheet = worksheets.find(tag["id"]);
    if (tag.name != "sheet" || worksheet == worksheets.end()) return;
    const bool hidden = tag["state"] == "hidden" || tag["state"] == "veryHidden";
    tabs.push_back({std::string(tag["name"]), worksheet->second, hidden});
  };
  VisitXml(archive.Read(kWorkbookEntry).view, path, {open});
}

std::size_t IndexIn(std::string_view text) {
  std::size_t index = 0;
  std::from_chars(text.data(), text.data() + text.size(), index);
  return index;
}

}  // namespace replicurve
