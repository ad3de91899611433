#include "base/refuse.h"
#include "io/numeric_file.h"
#include "io/results/columns.h"
#include "io/results/output_file.h"
#include "io/results/table_json.h"
#include "io/text/sheet.h"

namespace replicurve {
namespace {

// A column with a word in every row is one of words; in any other, a word is a fault. An empty
// cell is NaN, as pandas saves it.
Table TableOf(const Sheet& sheet) {
  if (sheet.header.empty()) Refuse("{} has no header that names its columns", sheet.name);
  Table table;
  for (const std::string& name : sheet.header) table.columns.push_back({.name = name});
  for (const Sheet::Word& word : sheet.words) {
    if (!word.text.empty()) table.columns[word.column].words.push_back(word.text);
  }
  for (const Sheet::Word& word : sheet.words) {
    if (!word.text.empty() && table.columns[word.column].words.size() < sheet.rows())
      sheet.RefuseWord(word);
  }
  for (std::size_t index = 0; index < sheet.width; ++index) {
    Column& column = table.columns[index];
    while (column.size() < sheet.rows()) column.numbers.push_back(sheet.at(column.size(), index));
  }
  return table;
}

}  // namespace

Table ReadBareTable(const std::filesystem::path& path) {
  const std::string name = path.string();
  const Contents contents = ReadContents(name);
  if (const auto* sheet = std::get_if<Sheet>(&contents)) return TableOf(*sheet);
  const auto* text = std::get_if<Bytes>(&contents);
  if (text == nullptr) Refuse("{} has no header that names its columns", name);
  return ExtensionOf(path) == ".json" ? ParseJsonTable(text->view, name)
                                      : TableOf(ParseSheet(text->view, name));
}

}  // namespace replicurve
