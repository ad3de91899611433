// Finds commands and options in their table, and suggests the name that was meant.

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "app/parameters/option_table.h"
#include "base/refuse.h"

namespace replicurve {
namespace {

std::size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::vector<Parameter> OptionsOf(const CommandSpec& command) {
  std::vector<Parameter> options;
  std::ranges::copy_if(OptionTable(), std::back_inserter(options), [&](const Parameter& spec) {
    return (spec.commands & command.command) != 0;
  });
  return options;
}

const CommandSpec& FindCommand(std::string_view name) {
  std::vector<std::string_view> names;
  for (const CommandSpec& spec : CommandTable()) {
    if (spec.name == name) return spec;
    names.push_back(spec.name);
  }
  Refuse("there is no command '{}'; the commands are {}", name, fmt::join(names, ", "));
}

const Parameter& FindOption(std::string_view name, unsigned command) {
  for (const Parameter& spec : OptionTable()) {
    if (spec.name == name && (spec.commands & command) != 0) return spec;
  }
  const auto found = std::ranges::find(OptionTable(), name, &Parameter::name);
  if (found != OptionTable().end()) return *found;
  std::vector<Parameter> offered(OptionTable().begin(), OptionTable().end());
  if (command != 0)
    std::erase_if(offered,
                  [command](const Parameter& spec) { return (spec.commands & command) == 0; });
  if (name == "alpha" && IsAmong(kSampleRatio, offered) && IsAmong(kRidge, offered))
    Refuse("--alpha is ambiguous: use --sample-ratio for n/D, or --ridge");
  const auto distance = [name](const Parameter& spec) {
    return spec.name.starts_with(name) ? 1 : EditDistance(name, spec.name);
  };
  const Parameter& nearest = *std::ranges::min_element(offered, {}, distance);
  if (3 * distance(nearest) > name.size() + 1) Refuse("there is no option --{}; see --help", name);
  Refuse("there is no option --{}; did you mean --{}?", name, nearest.name);
}

}  // namespace replicurve
