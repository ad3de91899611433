#include "io/results/config_file.h"

#include <algorithm>
#include <boost/property_tree/ini_parser.hpp>
#include <sstream>

#include "base/refuse.h"
#include "io/bytes.h"
#include "io/results/table_json.h"
#include "io/text/records.h"
#include "io/text/words.h"

namespace replicurve {
namespace {

// Without its quotation marks, or a comment after it. "Run #2" has none.
std::string BareValue(const std::string& value) {
  const bool quoted = value.starts_with('"') || value.starts_with('\'');
  const std::size_t closing = quoted ? value.find(value[0], 1) : 0;
  const std::string bare(
      Trimmed(value.substr(0, std::min(value.find(" # ", closing), value.find("\t# ", closing)))));
  return quoted && closing + 1 == bare.size() ? bare.substr(1, closing - 1) : bare;
}

std::map<std::string, std::string> ParseLines(std::string_view text, const std::string& name) {
  namespace pt = boost::property_tree;
  std::stringstream stream;
  while (!text.empty()) stream << TakeLine(text) << '\n';
  pt::ptree tree;
  try {
    pt::read_ini(stream, tree);
  } catch (const pt::ini_parser_error& error) {
    Refuse("{}, line {}: {}; a line is 'option = value', or a comment that starts with #", name,
           error.line(), error.message());
  }
  std::map<std::string, std::string> options;
  for (const auto& [key, node] : tree) {
    if (!node.empty()) Refuse("{} has the section [{}]; a study has no sections", name, key);
    options[key] = BareValue(node.data());
  }
  return options;
}

// A key may be spelt as on the command line, as in Python, or in capitals.
std::string OptionName(const std::string& key) {
  std::string name = Lowercase(key).erase(0, key.find_first_not_of('-'));
  std::ranges::replace(name, '_', '-');
  return name;
}

}  // namespace

Provenance ReadConfig(const std::filesystem::path& path) {
  const Bytes bytes = Decoded(ReadBytes(path), path.string());
  const std::string_view text = TextOf(bytes.view, path.string());
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) Refuse("{} is empty", path.string());
  Provenance config = text[start] == '{' ? ParseJsonOptions(text, path.string())
                                         : Provenance{.options = ParseLines(text, path.string())};
  for (auto& [key, value] : std::exchange(config.options, {})) {
    if (!config.options.emplace(OptionName(key), std::move(value)).second)
      Refuse("{} gives {} twice", path.string(), OptionName(key));
  }
  if (const auto command = config.options.extract("command")) {
    std::istringstream words(command.mapped());
    words >> config.command;
    for (std::string word; words >> word;) config.operands.push_back(word);
  }
  return config;
}

}  // namespace replicurve
