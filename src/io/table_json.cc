#include "io/table_json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "io/number_text.h"
#include "support/refuse.h"

namespace replicurve {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

// File names need not be valid UTF-8.
std::string Dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// JSON has no infinity or NaN, so they are the strings that CSV has.
Json Cells(const Column& column) {
  Json cells = column.words;
  for (const double number : column.numbers) {
    if (std::isfinite(number)) {
      cells.push_back(number);
    } else {
      cells.push_back(std::isnan(number) ? "nan" : fmt::format("{}", number));
    }
  }
  return cells;
}

Column ParseColumn(const std::string& name, const Json& cells) {
  Column column{.name = name};
  for (const Json& cell : cells.get_ref<const Json::array_t&>()) {
    if (cell.is_number()) {
      column.numbers.push_back(cell);
    } else if (const auto number = ParseNumber(cell.get<std::string>())) {
      column.numbers.push_back(*number);
    } else {
      column.words.push_back(cell);
    }
  }
  return column;
}

}  // namespace

void WriteJson(const Table& table, const Provenance& provenance, const TextSink& sink) {
  const Json head = {{"format", kFormat},
                     {"version", provenance.version},
                     {"command", provenance.command},
                     {"options", provenance.options},
                     {"notes", provenance.notes},
                     {"verdict", provenance.verdict}};
  sink("{\n");
  for (const auto& [key, value] : head.items()) {
    sink(fmt::format("  {}: {},\n", Dump(key), Dump(value)));
  }
  sink("  \"table\": {\n");
  for (const Column& column : table.columns) {
    sink(fmt::format("    {}: {}{}\n", Dump(column.name), Dump(Cells(column)),
                     &column == &table.columns.back() ? "" : ","));
  }
  sink("  }\n}\n");
}

Table ParseJsonTable(std::string_view text, const std::string& name) {
  try {
    const Json file = Json::parse(text);
    if (file.at("format").get<int>() > kFormat) {
      Refuse("{} was written by a later version of replicurve", name);
    }
    Table table;
    for (const auto& [key, cells] : file.at("table").items()) {
      const Column& column = table.columns.emplace_back(ParseColumn(key, cells));
      if (column.size() != table.rows() || (!column.words.empty() && !column.numbers.empty())) {
        Refuse("{}: the column '{}' has the wrong length, or mixes words with numbers", name, key);
      }
    }
    return table;
  } catch (const Json::exception& error) {
    Refuse("{} is not a result of replicurve: {}", name, error.what());
  }
}

}  // namespace replicurve
