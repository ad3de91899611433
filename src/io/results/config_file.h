#pragma once

#include <filesystem>

#include "io/results/provenance.h"

namespace replicurve {

// Reads lines of `option = value`, a JSON object of options, or a JSON result (docs/commands.md).
// Only a result has a version. Throws InputError, naming the file.
[[nodiscard]] Provenance ReadConfig(const std::filesystem::path& path);

}  // namespace replicurve
