#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/table_text.h"
#include "replicurve/table.h"

// The JSON result file (docs/commands.md).
namespace replicurve {

struct Provenance {
  std::string version;
  std::string command;
  std::map<std::string, std::string> options;
  std::vector<std::string> notes;
  std::string verdict;
};

void WriteJson(const Table& table, const Provenance& provenance, const TextSink& sink);

// Throws InputError, naming the file, unless WriteJson of this or an earlier version wrote it.
[[nodiscard]] Table ParseJsonTable(std::string_view text, const std::string& name);

}  // namespace replicurve
