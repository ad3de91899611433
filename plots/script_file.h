#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "plots/script.h"

namespace replicurve {

// Saves gnuplot commands, followed by these named blocks of data.
void SaveScript(const std::filesystem::path& path, std::string_view commands,
                std::span<const DataBlock> data = {});

}  // namespace replicurve
