#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "plots/script.h"

namespace replicurve {

// Saves gnuplot commands, followed by these named blocks of data.
void SaveScript(const std::filesystem::path& path, std::string_view commands,
                std::span<const DataBlock> data = {});

// The commands, with a last line that lets KeepIfEdited recognise them.
[[nodiscard]] std::string Signed(const std::string& commands);

// Unless the file is absent or holds signed commands, moves it to a free name, and returns that.
std::optional<std::filesystem::path> KeepIfEdited(const std::filesystem::path& path);

}  // namespace replicurve
